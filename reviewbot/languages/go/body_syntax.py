"""The node types by which two bodies of Go are compared."""

from reviewbot.languages.bodies import BodySyntax, shapes_of

BODY_SYNTAX = BodySyntax(
    shapes=shapes_of(
        name="identifier",
        constant="interpreted_string_literal raw_string_literal int_literal float_literal true false nil",
        block="block statement_list expression_statement var_declaration",
        if_="if_statement",
        switch="expression_switch_statement",
        case="expression_case default_case",
        loop="for_statement",
        break_="break_statement",
        return_="return_statement",
        assign="short_var_declaration assignment_statement",
        update="inc_statement dec_statement",
        call="call_expression",
        member="selector_expression",
        index="index_expression",
        not_="unary_expression",
        binary="binary_expression",
        pair="keyed_element",
        mapping="literal_value",
        function="func_literal",
    ),
    operands={
        "expression_switch_statement": ("value", "body"),
        "short_var_declaration": ("left", "right"),
        "assignment_statement": ("left", "right"),
        "call_expression": ("function", "arguments"),
        "keyed_element": ("key", "value"),
    },
    transparent=frozenset({"parenthesized_expression", "argument_list", "expression_list", "literal_element"}),
    dropped=frozenset({"empty_statement"}),
    labels=frozenset({"value"}),
    falling=frozenset({"fallthrough_statement", "fallthrough"}),
)
