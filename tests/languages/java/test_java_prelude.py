"""The stubs are evidence in proofs, so they are checked against a real JDK where there is one."""

import shutil
import subprocess

import pytest

from reviewbot.facts import Flag, Kind
from reviewbot.languages.java import LANGUAGES, TRAITS
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import TYPES
from tests.support.memory import MemoryFiles

DESCRIBE = """
import java.lang.reflect.*;
import java.util.*;

public class Describe {
    public static void main(String[] names) {
        List<Class<?>> types = new ArrayList<>();
        for (String name : names) {
            try { types.add(Class.forName(name, false, null)); } catch (ClassNotFoundException otherVersion) {}
        }
        for (Class<?> type : types) {
            System.out.println(type.getName() + " is " + type.getName());
            for (Class<?> other : types) {
                if (other.isAssignableFrom(type)) System.out.println(type.getName() + " is " + other.getName());
            }
            for (Method method : type.getDeclaredMethods()) {
                int modifiers = method.getModifiers();
                boolean visible = Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
                if (visible && !(type.isInterface() && Modifier.isStatic(modifiers))) {
                    System.out.println(type.getName() + " has " + method.getName() + "/" + method.getParameterCount());
                }
            }
        }
    }
}
"""
STUBS = sorted(LANGUAGES["java"].prelude.glob("*.java"))


@pytest.mark.parametrize("stub", STUBS, ids=lambda stub: stub.name)
def test_a_stub_parses_and_is_named_after_its_package(stub):
    facts = MemoryFiles({}).facts(f"<prelude>/java/{stub.name}")
    assert (facts.errors, facts.package) == ([], stub.stem)


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_stubs_agree_with_the_jdk_on_bases_and_on_complete_types(tmp_path):
    resolver = Graph(MemoryFiles({})).resolver
    types = {
        f"{stub.stem}.{one.qualified_name.replace('.', '$')}": one
        for stub in STUBS
        for one in resolver.source(f"<prelude>/java/{stub.name}").definitions
        if one.kind in TYPES and one.name and one.name[0].isupper()
    }
    (tmp_path / "Describe.java").write_text(DESCRIBE)
    output = subprocess.run(["java", "Describe.java", *types], cwd=tmp_path, capture_output=True, text=True, check=True)
    real = {tuple(line.split()) for line in output.stdout.splitlines()}
    known = {types[name]: name for name, _, _ in real}
    assert TRAITS.types.stubs_state_bases
    assert len(known) > 200

    stated = {(name, base) for one, name in known.items() for base in (one, *resolver.hierarchy.supertypes(one))}
    lacking = {(name, base) for name, verb, base in real if verb == "is" and (name, types[base]) not in stated}
    assert not lacking

    def methods(one):
        holders = (one, *resolver.hierarchy.supertypes(one))
        found = (member for holder in holders for member in holder.source.definitions if member.parent is holder)
        return {f"{member.name}/{len(member.data.parameters)}" for member in found if member.kind is Kind.METHOD}

    complete = {name: methods(one) for one, name in known.items() if one.has(Flag.CLOSED)}
    unlisted = {
        (name, method) for name, verb, method in real if verb == "has" and method not in complete.get(name, [method])
    }
    assert not unlisted
