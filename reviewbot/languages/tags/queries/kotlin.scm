(class_declaration "interface" (type_identifier) @name) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body)) @definition.enum
(class_declaration (type_identifier) @name) @definition.class
(object_declaration (type_identifier) @name) @definition.class
(type_alias (type_identifier) @name) @definition.type

; An extension function is called as a method is.
(function_declaration (receiver_type) (simple_identifier) @name) @definition.method
(function_declaration (simple_identifier) @name) @definition.function
(source_file (property_declaration (variable_declaration (simple_identifier) @name)) @definition.variable)
(class_body (property_declaration (variable_declaration (simple_identifier) @name)) @definition.field)

(delegation_specifier
  [(user_type (type_identifier) @name .) (constructor_invocation (user_type (type_identifier) @name .))])
  @reference.implementation

(call_expression . (simple_identifier) @name) @reference.call
(call_expression . (navigation_expression (navigation_suffix (simple_identifier) @name)) @receiver) @reference.call
(navigation_suffix (simple_identifier) @name) @receiver @reference.value
(user_type (type_identifier) @name) @reference.type
