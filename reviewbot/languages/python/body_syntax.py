"""The node types by which two bodies of Python are compared."""

from reviewbot.languages.bodies import BodySyntax, shapes_of

BODY_SYNTAX = BodySyntax(
    shapes=shapes_of(
        name="identifier",
        constant="string integer float true false none unary_operator",
        block="block expression_statement else_clause",
        if_="if_statement elif_clause conditional_expression",
        switch="match_statement",
        case="case_clause",
        loop="for_statement while_statement",
        break_="break_statement",
        return_="return_statement",
        raise_="raise_statement",
        assign="assignment",
        update="augmented_assignment named_expression",
        call="call",
        member="attribute dotted_name",
        index="subscript",
        not_="not_operator",
        binary="boolean_operator comparison_operator binary_operator",
        pair="pair keyword_argument",
        mapping="dictionary",
        sequence="tuple list set expression_list",
        function="lambda function_definition",
    ),
    operands={
        "conditional_expression": (1, 0, 2),
        "match_statement": ("subject", "body"),
        "assignment": ("left", "right"),
        "call": ("function", "arguments"),
        "keyword_argument": ("name", "value"),
    },
    transparent=frozenset({"parenthesized_expression", "argument_list", "case_pattern", "union_pattern"}),
    dropped=frozenset({"type", "pass_statement", "import_statement", "import_from_statement", "string_end"}),
    labels=frozenset({"case_pattern", "guard"}),
    mapping_calls=frozenset({"dict"}),
    key_methods=frozenset({"get", "pop"}),
    absent_key_fails=True,
    sizing_functions=frozenset({"len", "reversed"}),
)
