(class_specifier name: (type_identifier) @name body: (_)) @definition.class
(alias_declaration name: (type_identifier) @name) @definition.type

(function_definition
  declarator: [
    (function_declarator declarator: [(field_identifier) (destructor_name) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))
  ]) @definition.function

; Defined away from its class or namespace, as in `int Shop::total() {}`.
(function_definition
  declarator: [
    (function_declarator
      declarator: [
        (qualified_identifier
          scope: [(namespace_identifier) @owner (template_type name: (_) @owner)]
          name: [(identifier) (destructor_name) (operator_name)] @name)
        (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))
      ])
    (_
      (function_declarator
        declarator: [
          (qualified_identifier
            scope: [(namespace_identifier) @owner (template_type name: (_) @owner)]
            name: [(identifier) (operator_name)] @name)
          (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))
        ]))
  ]) @definition.method

; A member that is only declared still holds the default arguments, and may be pure virtual.
(field_declaration
  declarator: [
    (function_declarator declarator: (field_identifier) @name)
    (_ (function_declarator declarator: (field_identifier) @name))
  ]) @definition.method

(base_class_clause
  [
    (type_identifier) @name
    (template_type name: (type_identifier) @name)
    (qualified_identifier name: [(type_identifier) @name (template_type name: (type_identifier) @name)])
  ]) @reference.implementation

(new_expression type: [(type_identifier) @name (_ name: (type_identifier) @name)]) @reference.class
(call_expression function: (template_function name: (identifier) @name)) @reference.call
(call_expression
  function: (field_expression argument: (_) @receiver field: (template_method name: (field_identifier) @name)))
  @reference.call

(call_expression function: (qualified_identifier scope: (_) @ignore name: (identifier) @name) (#eq? @ignore "std"))
(call_expression
  function: (qualified_identifier name: [(identifier) @name (_ name: (identifier) @name)])) @reference.call
