"""The names that a finding's `rule` can have. Each is shared by its proof, its test and its row in the manual."""

from enum import StrEnum

from reviewbot.resolve.arguments import Problem


class Break(StrEnum):
    """The ways in which a site can be invalid, beside those of a call's arguments, which `Problem` names."""

    MISSING_NAME = "missing-name"
    MISSING_MEMBER = "missing-member"
    MISSING_MODULE = "missing-module"
    NOT_VISIBLE = "not-visible"
    NOW_FINAL = "now-final"
    NOW_ASYNC = "now-async"
    NO_LONGER_ASYNC = "no-longer-async"
    NOT_CALLABLE = "not-callable"
    NOW_A_METHOD = "now-a-method"
    READ_ONLY = "read-only"
    NEEDS_INSTANCE = "needs-instance"
    RESULT_COUNT = "result-count"
    UNIMPLEMENTED = "unimplemented"
    OVERRIDE_LEFT_BEHIND = "override-left-behind"


class Behaviour(StrEnum):
    """The ways in which a site that is still valid can rely on what changed."""

    DEFAULT_CHANGED = "default-changed"
    PARAMETERS_REORDERED = "parameters-reordered"
    NEW_EXCEPTION = "new-exception"
    MAY_RETURN_NULL = "may-return-null"
    VALUE_CHANGED = "value-changed"
    NEW_VARIANT = "new-variant"
    NOT_AWAITED = "not-awaited"
    RESULT_TYPE_CHANGED = "result-type-changed"
    NEW_TARGET = "new-target"


Rule = Problem | Break | Behaviour
