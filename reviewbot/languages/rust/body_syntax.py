"""The node types by which two bodies of Rust are compared."""

from reviewbot.languages.bodies import BodySyntax, shapes_of

BODY_SYNTAX = BodySyntax(
    shapes=shapes_of(
        name="identifier",
        constant="string_literal char_literal integer_literal float_literal boolean_literal",
        block="block expression_statement else_clause",
        if_="if_expression",
        switch="match_expression",
        case="match_arm",
        loop="for_expression while_expression loop_expression",
        break_="break_expression",
        return_="return_expression",
        assign="let_declaration assignment_expression",
        update="compound_assignment_expr",
        call="call_expression macro_invocation",
        member="field_expression scoped_identifier",
        index="index_expression",
        not_="unary_expression",
        binary="binary_expression let_condition",
        pair="field_initializer",
        mapping="field_initializer_list",
        sequence="tuple_expression array_expression",
        function="closure_expression function_item",
    ),
    operands={
        "match_expression": ("value", "body"),
        "let_declaration": ("pattern", "value"),
        "assignment_expression": ("left", "right"),
        "call_expression": ("function", "arguments"),
        "macro_invocation": ("macro", 1),
    },
    transparent=frozenset({"parenthesized_expression", "arguments", "match_pattern", "or_pattern"}),
    dropped=frozenset({"empty_statement", "type_arguments", "mutable_specifier", "use_declaration"}),
    labels=frozenset({"pattern"}),
    shorthands=frozenset({"shorthand_field_initializer"}),
    tail_is_result=True,
    mapping_calls=frozenset({"HashMap.from", "BTreeMap.from"}),
    key_methods=frozenset({"get", "remove"}),
)
