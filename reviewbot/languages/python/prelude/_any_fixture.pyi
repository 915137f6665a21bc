# A plugin from outside the repository may supply any fixture.
from _plugins import *
