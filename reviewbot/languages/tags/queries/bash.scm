(function_definition name: (word) @name) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name) @definition.variable))

(command_name (word) @name) @reference.call

; By custom only a global's name is in capitals.
([(simple_expansion (variable_name) @name) (expansion (variable_name) @name)] @reference.value
  (#match? @name "^[A-Z][A-Z0-9_]*$"))
