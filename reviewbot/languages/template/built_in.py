"""The filters and tags that Django or Jinja has by itself, and that therefore work with no provider."""

FILTERS = frozenset(
    """
    abs add addslashes apnumber attr batch capfirst capitalize center count cut d date default default_if_none
    dictsort dictsortreversed divisibleby e escape escapejs escapeseq filesizeformat first float floatformat
    force_escape forceescape format get_digit groupby indent int intcomma intword iriencode items join json_script
    language_bidi language_name language_name_local language_name_translated last length linebreaks linebreaksbr
    linenumbers list ljust localize localtime lower make_list map max min naturalday naturaltime ordinal
    phone2numeric pluralize pprint random reject rejectattr replace reverse rjust round safe safeseq select
    selectattr slice slugify sort string stringformat striptags sum time timesince timeuntil timezone title tojson
    trim truncate truncatechars truncatechars_html truncatewords truncatewords_html unique unlocalize unordered_list
    upper urlencode urlize urlizetrunc utc wordcount wordwrap xmlattr yesno
    """.split()  # noqa: SIM905
)
TAGS = frozenset(
    """
    autoescape block blocktrans blocktranslate break cache call comment continue csrf_token cycle debug do elif else
    empty extends filter firstof for get_available_languages get_current_language get_current_language_bidi
    get_current_timezone get_language_info get_language_info_list get_media_prefix get_static_prefix if ifchanged
    include language load localize localtime lorem now plural pluralize querystring regroup resetcycle spaceless
    static templatetag timezone trans translate url verbatim widthratio with
    """.split()  # noqa: SIM905
)
