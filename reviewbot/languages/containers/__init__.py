"""Files that hold a language's code among other text. Each module's `LANGUAGES` comes from a `Container`."""
