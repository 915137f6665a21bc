"""The node types by which two bodies of Java are compared."""

from reviewbot.languages.bodies import BodySyntax, shapes_of

BODY_SYNTAX = BodySyntax(
    shapes=shapes_of(
        name="identifier",
        constant="string_literal character_literal decimal_integer_literal true false null_literal",
        block="block constructor_body expression_statement local_variable_declaration",
        if_="if_statement ternary_expression",
        switch="switch_expression",
        case="switch_block_statement_group switch_rule",
        loop="for_statement enhanced_for_statement while_statement do_statement",
        break_="break_statement",
        return_="return_statement",
        raise_="throw_statement",
        assign="variable_declarator assignment_expression",
        update="update_expression",
        call="method_invocation object_creation_expression",
        member="field_access",
        index="array_access",
        not_="unary_expression",
        binary="binary_expression",
        function="lambda_expression class_body",
    ),
    operands={
        "switch_expression": ("condition", "body"),
        "variable_declarator": ("name", "value"),
        "assignment_expression": ("left", "right"),
        "method_invocation": ("object", "name", "arguments"),
        "object_creation_expression": ("type", "arguments"),
    },
    transparent=frozenset({"parenthesized_expression", "argument_list", "switch_label", "generic_type"}),
    dropped=frozenset({"modifiers", "type_arguments"}),
    declarations=frozenset({"local_variable_declaration"}),
    labels=frozenset({"switch_label"}),
    falling=frozenset({"switch_block_statement_group"}),
    equality_methods=frozenset({"equals"}),
    mapping_calls=frozenset({"Map.of", "ImmutableMap.of"}),
    key_methods=frozenset({"get", "getOrDefault"}),
)
