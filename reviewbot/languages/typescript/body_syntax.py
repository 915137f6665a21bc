"""The node types by which two bodies of TypeScript or JavaScript are compared."""

from reviewbot.languages.bodies import BodySyntax, shapes_of

BODY_SYNTAX = BodySyntax(
    shapes=shapes_of(
        name="identifier",
        constant="string template_string number true false null undefined",
        block="statement_block expression_statement else_clause lexical_declaration variable_declaration",
        if_="if_statement ternary_expression",
        switch="switch_statement",
        case="switch_case switch_default",
        loop="for_statement for_in_statement while_statement do_statement",
        break_="break_statement",
        return_="return_statement",
        raise_="throw_statement",
        assign="variable_declarator assignment_expression",
        update="augmented_assignment_expression update_expression",
        call="call_expression new_expression",
        member="member_expression",
        index="subscript_expression",
        not_="unary_expression",
        binary="binary_expression",
        pair="pair jsx_attribute",
        mapping="object",
        sequence="array",
        function="arrow_function function_expression function_declaration method_definition",
        markup="jsx_element jsx_opening_element jsx_self_closing_element",
    ),
    operands={
        "switch_statement": ("value", "body"),
        "variable_declarator": ("name", "value"),
        "assignment_expression": ("left", "right"),
        "call_expression": ("function", "arguments"),
        "new_expression": ("constructor", "arguments"),
        "member_expression": ("object", "property"),
        "subscript_expression": ("object", "index"),
        "as_expression": (0,),
        "satisfies_expression": (0,),
    },
    transparent=frozenset(
        {
            "parenthesized_expression",
            "arguments",
            "as_expression",
            "satisfies_expression",
            "non_null_expression",
            "jsx_expression",
        }
    ),
    dropped=frozenset({"type_annotation", "type_arguments", "empty_statement", "jsx_text", "jsx_closing_element"}),
    labels=frozenset({"value"}),
    falling=frozenset({"switch_case", "switch_default"}),
    shorthands=frozenset({"shorthand_property_identifier", "shorthand_property_identifier_pattern"}),
)
