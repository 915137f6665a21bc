"""The narrow questions that the command line, SQL and MCP share. Each takes a `View` and gives an `Answer`."""
