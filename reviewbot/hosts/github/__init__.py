"""Reviews on GitHub: reading a pull request, fetching its commits and keeping its comments true."""
