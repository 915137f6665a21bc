"""The order of findings, and of search results. Nothing here alters a verdict."""
