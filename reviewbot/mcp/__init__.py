"""The questions, and the review, as the tools of an MCP server."""
