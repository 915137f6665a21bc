"""Review a pull request on a code host. The modules here know no host; each host is a package beside them."""
