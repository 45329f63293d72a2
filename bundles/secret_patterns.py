"""What secrets look like. Data only, and Python rather than an asset, so that a hook loads it at no cost.

A pattern is compiled only when one of its cues (plain text) is found, and is tried only at that place.
Every repeat either has a bound or ends the match, so no input takes quadratic time.
"""

from bundles.secret_words import PASSWORD_WORDS

# Secrets known by their own shape: (kind, case-sensitive cues, the pattern from the cue on).
# The secret is the group `value` if there is one, or else the whole match.
SHAPES = (
    ("anthropic-key", ("sk-ant-",), r"sk-ant-[\w-]{16,}"),
    ("openai-key", ("sk-",), r"sk-(?:(?:proj|svcacct|admin)-[\w-]{16,}|(?=[\w-]{0,40}?[A-Za-z0-9]{16})[\w-]{20,})"),
    ("stripe-key", ("sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), r"(?:.k_...._|whsec_)[A-Za-z0-9]{16,}"),
    ("google-key", ("AIza",), r"AIza[\w-]{30,}"),
    ("google-token", ("ya29.", "GOCSPX-", "1//0", "AQ.Ab"), r"(?:ya29\.(?:c\.)?|GOCSPX-|1//0|AQ\.Ab)[\w-]{20,}"),
    ("aws-key", ("AKIA", "ASIA"), r"A.IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("aws-key", ("ABSK",), r"ABSK[A-Za-z0-9+/]{60,}=*"),
    ("github-token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{20,}"),
    ("github-token", ("github_pat_",), r"github_pat_\w{22,}"),
    ("gitlab-token", ("glpat-", "glrt-", "gldt-", "glptt-"), r"gl[a-z]+-[\w-]{20,}(?:\.[\w-]+)*"),
    ("slack-token", ("xox", "xapp-"), r"(?:xox[abeoprs](?:\.xox[bp])?|xapp)-\d[\w-]{10,}"),
    ("huggingface-token", ("hf_",), r"hf_[A-Za-z0-9]{30,}"),
    ("npm-token", ("npm_",), r"npm_[A-Za-z0-9]{36,}"),
    ("pypi-token", ("pypi-Ag",), r"pypi-Ag[\w-]{40,}"),
    ("sendgrid-key", ("SG.",), r"SG\.[\w-]{16,40}\.[\w-]{30,}"),
    (
        "api-key",
        ("gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-", "csk-", "pcsk_", "lsv2_", "sk_", "lin_api_", "ntn_"),
        r"[a-z0-9]+[_-](?=[\w-]{0,24}?[A-Za-z0-9]{24})[\w-]{28,}",
    ),
    (
        "token",
        ("dop_v1_", "dckr_pat_", "shpat_", "shpss_", "sbp_", "sb_secret_", "hvs.", "ATATT3", "PMAK-", "glsa_", "figd_"),
        r"(?:hvs\.)?(?=[\w-]{0,24}?[A-Za-z0-9]{16})[\w=-]{28,}",
    ),
    ("token", ("dapi",), r"dapi[0-9a-f]{32,}"),
    (
        "jwt",
        ("eyJ",),
        r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=%..|\[0m))eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*)?(?:\.[\w-]{8,})*",
    ),
    ("private-key", ("AGE-SECRET-KEY-1",), r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    (
        "private-key",
        ("-----BEGIN ",),
        # Up to the END line; a key that was cut off ends with its last line of base64.
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?=(?:(?!-----)[\s\S]){0,400}?[A-Za-z0-9+/]{16})"
        r"(?:(?!-----)[\s\S]){16,20000}+-----END [A-Z0-9 ]{1,50}-----"
        r"|(?:\s{1,9}(?:Proc-Type|DEK-Info|Version|Comment):.{0,80})*+"
        r"(?:(?:[\s>\"'+]|\\[rn]){0,40}+[A-Za-z0-9+/=]{16,}+)++)",
    ),
    ("webhook", ("hooks.slack.com/",), r"hooks\.slack\.com/[a-z]{1,12}/(?P<value>T\w{6,14}/[\w/]{20,})"),
    ("webhook", ("/api/webhooks/",), r"/api/webhooks/\d{15,22}/(?P<value>[\w-]{40,})"),
    ("telegram-token", (":AA",), r"(?<=\d{8}):(?P<value>AA[\w-]{30,})"),
)

_ARGUMENT = r"""["']?(?P<value>(?<=["'])[^"'\n]{1,200}(?=["'])|[^\s"'`-][^\s"'`]{2,200})"""
_PRINTED = r"""[a-z]+ (?:-n |["']%s["'] )?["']?(?:\w{1,32}:)?(?P<value>[^\s"']{3,200})["']? ?"""

# Secrets known by their place: (kind, how to judge the value, lower-case cues, the pattern from the cue on).
PLACES = (
    (
        "password",
        "literal",
        ("://",),
        r"""://[^\s:/@"'`\[]{0,100}:(?P<value>(?!\d{1,5}[/?#,"'])(?:[^\s"`/@]|/(?!/)){0,99}[^\s"`/,]{1,99})@[\w\[$<{/-]""",
    ),
    (
        "password",
        "literal",
        ("sqlplus ", "expdp ", "impdp ", "sqlldr ", "thin:", "connect(", "connect ", "conn "),
        r"""[a-z]+[ :(](?:-\w )?["']?\w{1,40}/"?(?P<value>[^\s"'/]{3,99})"?@[\w/(]""",
    ),
    ("token", "random", ("://",), r"(?<!ssh)://(?P<value>[\w-]{20,200})(?::[\w-]{0,20})?@\w"),
    ("token", "random", ("bearer ",), r"bearer +(?P<value>[\w.~+/|-]{12,}=*)"),
    (
        "token",
        "encoded",
        ("authorization",),
        r"""authorization[\\"'\]]{0,3} ?[:=,] ?[\\"']{0,2}"""
        r"""(?:[a-z-]{3,20} )?(?P<value>[\w.~+/-]{12,}=*)""",
    ),
    ("token", "random", ("sig=", "signature="), r"(?<=[?&-])sig(?:nature)?=(?P<value>[\w%+/=-]{24,})"),
    (
        "cookie",
        "random",
        ("sessionid=", "sessid=", "session=", "sid="),
        r"[a-z]+=(?P<value>[\w%.+/:=-]{24,})",
    ),
    ("password", "literal", ("identified ",), r"identified (?:with \w{1,40} )?by (['\"])(?P<value>[^'\"\n]{1,200})\1"),
    ("password", "like", ("identified by ",), r"(?-i:IDENTIFIED BY )(?P<value>[\w$#]{6,99})"),
    (
        "password",
        "literal",
        ("password '",),
        r"(?<= )password '(?P<value>[^'\s,)][^'\s]{2,200})'(?=;|\r?$| [a-z]{1,12}[ ;])",
    ),
    (
        "password",
        "literal",
        ("mysql", "mariadb"),
        r"(?:mysql|mariadb)[a-z]{0,6} [^\n|;&`]{0,200}?(?<= )(?-i:-p)(?!\d+:|ort)" + _ARGUMENT,
    ),
    ("password", "literal", ("requirepass ", "masterauth "), r"[a-z]+ " + _ARGUMENT + r"(?=[\"']? *$)"),
    ("password", "literal", ("convertto-securestring ",), r"[a-z-]+ (?:-string )?(?=[\"'])" + _ARGUMENT),
    (
        "password",
        "literal",
        ("htpasswd -",),
        r"htpasswd -[a-z]{0,4}(?-i:b)[a-z]{0,4}(?: \S{1,99}){1,3} " + _ARGUMENT + r"[\"']?\r?$",
    ),
    ("password", "literal", ("pwd={", "password={"), r"(?<=;)\w+=\{(?P<value>[^}\n]{0,99}\d[^}\n]{0,99})\}(?!\})"),
    ("secret", "random", ("_salt'",), r"_salt', +'(?P<value>[^'\n]{24,200})'"),
    ("cookie", "random", ("\ttrue\t", "\tfalse\t"), r"\t[a-z]+\t\d+\t\S{1,80}\t(?P<value>\S{16,})"),  # cookies.txt
    ("password", "literal", ("machine ",), r"machine \S{1,99}\s{1,9}login \S{1,99}\s{1,9}password " + _ARGUMENT),
    ("password", "like", ("auth ", "secret 0 ", "password 0 ", "password 7 "), r"(?:(?-i:AUTH)|\w+ [07]) " + _ARGUMENT),
    (
        "password",
        "literal",
        (":-",),
        r"(?:(?<=password)|(?<=secret)|(?<=_pass)|(?<=token)):-(?P<value>[^\s}]{3,200})\}",
    ),
    ("password", "literal", ("{noop}",), r"""\{noop\}(?P<value>[^\s"']{3,200})"""),
    ("password", "literal", ("/user:",), r"(?<= )/user:\S{1,99} (?![/*])" + _ARGUMENT),
    ("password", "like", ("net user ", "add_user ", "change_password "), r"(?:net user|\w+) \S{1,99} " + _ARGUMENT),
    (
        "password",
        "literal",
        ("echo ", "printf "),
        _PRINTED + r"\| ?(?:(?-i:sudo -S)|[^\n|]{0,120}?"
        r"(?:chpasswd|password-stdin|passwd --stdin|with-token|secret (?:create|set)))",
    ),
    (
        "password",
        "like",
        ("echo ", "printf "),
        _PRINTED + r">>? ?\S{0,99}?(?:pass(?:word|wd)?|pwd?|secret|token|key)(?:\.txt)?(?![\w./-])",
    ),
    ("password", "chosen", ("echo -n ", "printf "), _PRINTED + r"\| ?base64(?! -+d)"),
    (
        "password",
        "chosen",
        ("bcrypt.", "decrypt(", "encrypt(", "hmac", "protect", "cookieparser(", "certificate2("),
        r"""(?!encrypt\(["']|protected)\w+(?:(?:\.\w{1,12})?\((?!key|secret)(?:[^(),\n]{1,40}, ?){0,2}| )"""
        r"""b?(["'])(?P<value>[^\s"']{8,24})\1""",
    ),
    ("password", "literal", ("sudo -s ",), r"(?-i:sudo -S )[^\n<]{1,99}<<< ?" + _ARGUMENT),
    ("token", "random", ("rtmp://", "rtmps://"), r"\w+://[\w.:-]{1,99}/\w{1,20}/(?P<value>[\w-]{16,200})"),
    (
        "cookie",
        "random",
        ("cookie",),
        r"""[\w.]{6,20}[({][^\n)]{1,60}?["'], ?(?:["']?value["']?: ?)?["'](?P<value>[^\s"';]{20,})["']""",
    ),
    (
        "password",
        "chosen",
        ("admin", "root"),
        r"""(?<!/)(?:admin["']?(?: ?[/:] ?|(?-i:(?<=admin)) and | (?=\S+$))|root(?: ?/ ?|:))"""
        r"""["']?(?P<value>[^\s"'`/:=,;()]{7,40}[\w!])(?![\w/(=-])""",
    ),
    (
        "password",
        "literal",
        (":5432:", ":*:"),  # .pgpass
        r":(?:5432|\*):[\w*-]{1,64}:[\w-]{1,64}:(?P<value>\S{3,200})\r?$",
    ),
)

_KEY_WORDS = (
    "clave", "chave", "clé", "schlüssel", "ключ", "токен",
    "密钥", "金鑰", "秘钥", "令牌", "apiキー", "トークン", "토큰",
)  # fmt: skip
_LOCKS = ("door", "gate", "alarm", "garage")

# Secrets known by their name: (kind, lower-case cues, the end of the name from the cue on).
NAMES = (
    ("password", ("pass",), r"pass(?:word|wd|phrase|code)?"),
    ("password", ("pw",), r"pwd?"),
    ("password", ("psk",), r"psk"),
    ("password", ("cred",), r"cred(?:ential)?(?=s)"),
    *(("password", (word,), word + "(?:m|et|si|[ьяюה]|ем)?") for word in PASSWORD_WORDS),
    ("secret", ("secret",), r"secret(?:[ _-]?(?:access[ _-]?)?key(?:_base)?)?"),
    ("token", ("token",), r"token"),
    ("token", ("auth",), r"auth"),
    (
        "password",
        ("pin", *(f"{lock} code" for lock in _LOCKS)),
        r"(?:(?<![a-z])pin(?: code| number)?|[a-z]+ code)"
        r"""(?=(?: (?:for|of|to|on)(?: [a-z]{1,20}){1,4})?(?: is |["']?: |=| = (?=["']))["']?\d{4,8}\b)""",
    ),
    ("password", ("community",), r"(?:(?<=snmp-server )|(?<=snmp[ _-])|(?<=\br[ow]))community(?: string)?"),
    ("api-key", ("key",), r"key"),
    *(("api-key", (word,), word + "(?: (?:de |da |d')?api)?") for word in _KEY_WORDS),
)

# What may follow a name: DB_PASSWORD_PROD, api_key2.
NAME_SUFFIX = (
    r"(?:[_-]?(?:prod|production|dev|staging|test|live|old|new|str|string|hex|plain|raw|\d{1,2})"
    r"|[ _-]?(?:value|content|material)|-data)?"
)
# Any other ending counts only before a value that looks the part: SECRET_JWT, DB_PASSWORD_READONLY, API_KEYS.
NAME_TAIL = r"(?P<tail>(?:s|(?:_[a-z]{2,12}){1,3})(?=[\"']? ?[:=]))??"

_REMARK = (
    r"(?: ?\([^()\n]{1,40}\)(?=\** {0,40}[:=])| \[[^\]\n]{0,40}\](?=:))?"  # "Password (prod):", "Access Key [None]:"
)
_DECLARED_TYPE = r"""(?:(?::[ ]?[\w&'\[\]| ]{1,24}?|\[\d{0,3}\]| string| As String)[ ]?(?==[ "'\r\n]))?"""
_ATTRIBUTE = (
    r"""["']?(?!(?i:name|key|\w*value|default)\b)\w{1,30}+["']?"""
    r" {0,20}[:=].{0,200}+\s{1,60}+"
)

# Between a name and its value, in code and configuration.
ASSIGNS = (
    # A block that the name opens, as in Terraform, Kubernetes or a list of name and value pairs.
    r"""(?P<block>["']?(?: ?[:=,])?\s{0,60}+\{?\s{0,60}+(?<=[\s,{])"""
    rf"""(?:{_ATTRIBUTE}){{0,4}}["']?"""
    rf"""(?i:(?:parameter|default|plaintext_|string_)?value|default)["']? {{0,20}}[:=]"""
    r"(?: {0,9}(?:[|>][+-]?)?\r?\n {1,60}(?![\w-]+:\s)| {0,9})(?=\S))"
    r"""| \[(?=[^\s\]]{12,200}\]: *(?:\r?\n|$))"""  # what a prompt offers to keep
    # A string that is an argument or a default: define("PASSWORD", ...), getenv("PASSWORD") or ...
    r"""|(?P<call>["'],\s{0,60}|\(\s{0,60}|(?:: [\w\[\]]{1,20})? = [\w.]{1,30}\((?:["']\w{1,40}["'], )?default="""
    r"""|["']?\)?[\s\\]{1,40}+(?:\|\||or|\?\?|\?:)\s{1,40}+|["']\)\)?\.(?:send_?[Kk]eys|type|fill)\()(?=["'])"""
    rf"""|{_REMARK}(?:\\?["'`]\]?|\*\*|&quot;)?[ \t]{{0,40}}{_DECLARED_TYPE}"""
    r"""(?P<sign>:=|=>|<-|->(?= )|→|%3[Dd]|\?=|={1,3}|[:：](?!:))(?:\*\*(?=\s))?[ \t]{0,40}"""
    # The value may be on the next line: wrapped by a formatter, or as a YAML block or a here-document.
    r"""(?P<wrap>(?:[(\\_]|(?P<verbatim>[|>][+-]?|<<[~-]?["']?\w{1,20}["']?|"{3}))? {0,9}\r?\n[ \t]{0,60})?"""
    r"""|(?P<element>(?:</[\w-]{1,20}>|"[^<>\n]{0,60}>)\s{0,60}<(?:[\w-]{0,9}value|string)>"""
    r"""|["']?>(?:<!\[CDATA\[)?\s{0,60})"""
)

# Between a name and its value, in speech: "the password for the staging database is".
SAYS = (
    r"(?: (?:for|of|to|on|de|del|du|da|do|di|für|von|voor|van|для|от|của|saya|untuk)"
    r"(?: [^\s,;:]{1,40}){0,4}?)?"
    r" (?:is|was|to|es|era|est|c'est|ist|lautet|é|è|är|là|adalah|это|هي|هو|[—–-])"
    r"(?: (?:now|still|just|simply|set to))?[ ]?[:：]? +"
    r"|(?:'s|,? (?:which|(?:that )?(?:I|we)(?:'m|'re)? (?:used?|using|set|chose)) (?:is|was)) "
    r"|[ ]?(?:就?是|为|為|(?:改|设|设置)[成为]了?|は|는|은)[:：、]?[ ]?"
    r"| (?:for|of|de|für|для|от)(?: [^\s,;:]{1,40}){1,4}: "
)
