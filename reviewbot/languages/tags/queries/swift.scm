(class_declaration name: (type_identifier) @name body: (enum_class_body)) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (type_identifier) @name) @definition.interface
(typealias_declaration name: (type_identifier) @name) @definition.type

; An extension is no symbol, so its functions have no type around them to make them methods.
(class_body (function_declaration name: (simple_identifier) @name) @definition.method)
(function_declaration name: (simple_identifier) @name) @definition.function
(protocol_function_declaration name: (simple_identifier) @name) @definition.method
(init_declaration "init" @name) @definition.method
(source_file (property_declaration name: (pattern (simple_identifier) @name)) @definition.variable)
(class_body (property_declaration name: (pattern (simple_identifier) @name)) @definition.field)

(inheritance_specifier (user_type (type_identifier) @name)) @reference.implementation
(call_expression . (simple_identifier) @name) @reference.call
(call_expression . (navigation_expression (navigation_suffix (simple_identifier) @name)) @receiver) @reference.call
(navigation_suffix (simple_identifier) @name) @receiver @reference.value
(user_type (type_identifier) @name) @reference.type
