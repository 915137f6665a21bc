"""Spring Roo, which has AspectJ add members to the classes that it marks."""

from tree_sitter import Node

from reviewbot.facts import Flag
from reviewbot.languages.framework import Framework
from reviewbot.languages.java.walker import Walker


class Roo(Framework[Walker]):
    triggers = (b"RooJavaBean", b"RooJpaActiveRecord", b"RooEntity")

    def class_body(self, index: int, node: Node) -> None:
        if any(name.encode() in self.triggers for name in self.builder.annotations.get(index, ())):
            self.builder.definitions[index].flags |= Flag.OPEN
