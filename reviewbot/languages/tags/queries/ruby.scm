(class name: [(constant) @name (scope_resolution name: (constant) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution name: (constant) @name)]) @definition.class
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.method
(assignment left: (constant) @name) @definition.constant
(call
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name @definition.field)
  (#any-of? @_macro "attr_reader" "attr_accessor"))

(superclass [(constant) @name (scope_resolution name: (constant) @name)]) @reference.implementation
(call
  method: (identifier) @_mixin
  arguments: (argument_list [(constant) @name (scope_resolution name: (constant) @name)])
  (#any-of? @_mixin "include" "extend" "prepend")) @reference.implementation

(call
  receiver: [(constant) @name (scope_resolution name: (constant) @name)]
  method: (identifier) @_new
  (#eq? @_new "new")) @reference.class
(call receiver: (_) @receiver method: (identifier) @name) @reference.call
(call method: (identifier) @name) @reference.call

; A bare name as a whole statement is far more often a call than a variable.
(body_statement (identifier) @name) @reference.call
(then (identifier) @name) @reference.call
(constant) @name @reference.value
