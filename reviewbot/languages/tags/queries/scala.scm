(class_definition name: (identifier) @name) @definition.class
(object_definition name: (identifier) @name) @definition.class
(trait_definition name: (identifier) @name) @definition.interface
(enum_definition name: (identifier) @name) @definition.enum
(type_definition name: (type_identifier) @name) @definition.type
(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @definition.function
(template_body (val_definition pattern: (identifier) @name) @definition.field)
(compilation_unit (val_definition pattern: (identifier) @name) @definition.variable)

(extends_clause [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @reference.implementation
(instance_expression [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @reference.class

(call_expression function: [(identifier) @name (generic_function function: (identifier) @name)]) @reference.call
(call_expression
  function: [
    (field_expression field: (identifier) @name)
    (generic_function function: (field_expression field: (identifier) @name))
  ] @receiver) @reference.call
(infix_expression left: (_) @receiver operator: (identifier) @name) @reference.call
(field_expression value: (_) @receiver field: (identifier) @name) @reference.value
(type_identifier) @name @reference.type
