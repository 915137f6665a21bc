"""Types exactly as they are declared, with their pointers, for languages whose compilers convert almost nothing.

The evaluator finds members, so it looks through pointers and makes do with a type that is only like the real one. A
proof that two types differ can do neither. Here a type is read off a declaration, or else it is `ANY`.
"""
