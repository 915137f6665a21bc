"""Works out what a new body changes for a caller, from the trees that `languages.bodies` makes of both versions."""
