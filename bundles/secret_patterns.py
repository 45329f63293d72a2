"""What secrets look like. Data only, and Python rather than an asset, so that a hook loads it at no cost.

A pattern is compiled only when one of its cues (plain text) is found, and is tried only at that place.
Every repeat either has a bound or ends the match, so no input takes quadratic time.
"""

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
    ("github-token", ("gh",), r"gh[pousr]_[A-Za-z0-9]{20,}"),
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

# Secrets known by their place: (kind, how to judge the value, lower-case cues, the pattern from the cue on).
PLACES = (
    (
        "password",
        "literal",
        ("://",),
        r"""://[^\s:/@"'`\[]{0,100}:(?P<value>(?!\d{1,5}[/?#,"'])(?:[^\s"`/@]|/(?!/)){0,99}[^\s"`/,]{1,99})@[\w\[$<{-]""",
    ),
    ("token", "random", ("://",), r"://(?P<value>[\w-]{20,200})(?::[\w-]{0,20})?@\w"),
    ("token", "random", ("bearer ",), r"bearer +(?P<value>[\w.~+/|-]{12,}=*)"),
    (
        "token",
        "encoded",
        ("authorization",),
        r"""authorization[\\"'\]]{0,3} ?[:=,] ?[\\"']{0,2}"""
        r"""(?:(?:basic|token|bot|apikey|key) )?(?P<value>[\w.~+/-]{12,}=*)""",
    ),
    ("token", "random", ("sig=", "signature="), r"(?<=[?&-])sig(?:nature)?=(?P<value>[\w%+/=-]{24,})"),
    (
        "cookie",
        "random",
        ("sessionid=", "sessid=", "session=", "sid="),
        r"[a-z]+=(?P<value>[\w%.+/:=-]{24,})",
    ),
    ("password", "literal", ("identified ",), r"identified (?:with \w{1,40} )?by (['\"])(?P<value>[^'\"\n]{1,200})\1"),
    (
        "password",
        "literal",
        ("password '",),
        r"(?<= )password '(?P<value>[^'\s,)][^'\s]{2,200})'(?=;|\r?$| [a-z]{1,12}[ ;])",
    ),
    (
        "password",
        "literal",
        ("curl ",),
        r"""curl (?:.|\\\n){0,300}?(?<= )(?:-u|--user) ["']?[^\s:]{1,99}:(?P<value>[^\s"'`]{1,200})""",
    ),
    (
        "password",
        "literal",
        ("mysql", "mariadb"),
        r"(?:mysql|mariadb)[a-z]{0,6} [^\n|;&`]{0,200}?(?<= )(?-i:-p)(?!\d+:|ort)" + _ARGUMENT,
    ),
    (
        "password",
        "literal",
        ("sshpass ", "docker login "),
        r"(?:sshpass|docker login[^\n|;&]{0,100}?) -p ?" + _ARGUMENT,
    ),
    ("password", "literal", ("password:",), r"password: ?\r?\n\s{0,9}(?=\S{0,64}\d)(?P<value>[^\s:=()]{6,64})(?=\r?$)"),
    ("password", "literal", ("redis-cli ",), r"redis-cli[^\n|;&]{0,100}? -a " + _ARGUMENT),
    ("password", "literal", ("requirepass ",), r"requirepass " + _ARGUMENT + r"(?=[\"']? *$)"),
    (
        "password",
        "literal",
        ("auth=(", "basicauth(", ".login("),
        r"""[a-z.=]+\([^,()\n]{1,100}, ?(["'])(?P<value>[^"'\n]{1,200})\1\)""",
    ),
)

_PASSWORD_WORDS = (
    "contraseña", "contrasena", "mot de passe", "kennwort", "senha", "wachtwoord", "hasło", "lösenord", "şifre",
    "parola", "mật khẩu", "kata sandi", "пароль", "密码", "密碼", "口令", "パスワード", "비밀번호", "पासवर्ड",
    "كلمة المرور", "كلمة السر", "رمز عبور",
)  # fmt: skip
_KEY_WORDS = (
    "密钥",
    "金鑰",
    "秘钥",
    "令牌",
    "apiキー",
    "トークン",
    "토큰",
    "ключ",
    "токен",
    "clave",
    "chave",
    "clé",
    "schlüssel",
)

# Secrets known by their name: (kind, lower-case cues, the end of the name from the cue on).
NAMES = (
    ("password", ("pass",), r"pass(?:wor[dt]|wd|phrase|code)?"),
    ("password", ("pw",), r"pwd?"),
    ("password", ("psk",), r"psk"),
    *(("password", (word,), word + "m?") for word in _PASSWORD_WORDS),
    ("secret", ("secret",), r"secret(?:[ _-]?(?:access[ _-]?)?key(?:_base)?)?"),
    ("token", ("token",), r"token"),
    ("token", ("auth",), r"auth"),
    ("api-key", ("key",), r"key(?:-data)?"),
    *(("api-key", (word,), word + "(?: (?:de |da |d')?api)?") for word in _KEY_WORDS),
)

# What may follow a name: DB_PASSWORD_PROD, api_key2.
NAME_SUFFIX = r"(?:[_-]?(?:prod|production|dev|staging|test|live|old|new|value|str|string|\d{1,2}))?"

# Between a name and its value, in code and configuration.
ASSIGNS = (
    r"""(?:\\?["'`]\]?|\*\*)?[ \t]{0,40}(?:(?::[ ]?[\w&\[\]| ]{1,24}?|\[\])[ ]?(?==[ "']))?"""
    r"""(?P<sign>:=|=>|={1,3}|[:：](?!:))(?:\*\*(?= ))?[ \t]{0,40}"""
    r"""|(?P<call>["'], ?|\(|["'] value=|["']?\r?\n[ ]{1,40}value: |["']?\)? (?:\|\||or|\?\?) )(?=["'])"""
    r"""|(?P<element>>|\r?\n[ ]{1,40}value: )"""
)

# Between a name and its value, in speech: "the password for the staging database is".
SAYS = (
    r"(?: (?:for|of|to|on|de|del|du|da|do|di|für|von|voor|van|для|от|của|saya|untuk)"
    r"(?: [^\s,;:]{1,40}){0,4}?)?"
    r" (?:is|was|to|es|era|est|c'est|ist|lautet|é|è|är|là|adalah|это|هي|هو|[—–-])"
    r"(?: (?:now|still|just|set to))?[ ]?[:：]? "
    r"|(?:'s|,? (?:which|(?:that )?(?:I|we)(?:'m|'re)? (?:used?|using|set|chose)) (?:is|was)) "
    r"|[ ]?(?:就?是|为|為|改成|改为|设为|设置为|は|는|은)[:：、]?[ ]?"
    r"| (?:for|of|de|für|для|от)(?: [^\s,;:]{1,40}){1,4}: "
)

# Parts of a lower-cased value that show it to be a stand-in.
PLACEHOLDER = (
    r"\$\{|\$\(|\{\{|#\{|%\(|^\$[a-z_:]+$|^%\w+%$|^%[sv]$|^\$\d$|^\{.*\}$|^<.*>$|^\[.*\]$"
    r"|\{[a-z_][\w.]*\}|\*\*\*|\.\.\.|…|•"
    r"|(?<![a-z0-9])x{3,}(?![a-z0-9])|(?<![a-z0-9])your"
    r"|(?:^|[ _-])(?:here|aqui|aquí|ici|hier|example|dummy|redacted)(?:$|[ _-])"
    r"|placeholder|change[_-]?(?:me|this|it)|replace[ _-]?(?:me|with|this)|^(?:insert|enter|paste|put)[ _-]"
    r"|^(?:tu|su|votre|ton|dein|ihr|sua|seu|tua)[ _-]|你的|您的|ваш|あなたの"
    r"|^(?:(?:my|the|a|new|old|db|user|some)[ _-]?)?(?:pass(?:word|wd)?|pwd|secret(?:[_-]?key)?|token|api[ _-]?key)$"
)

# Types, keywords, and what people say about a password instead of saying it.
ORDINARY_WORDS = frozenset(
    """
    str string bytes int bool boolean text char varchar any object number none null nil undefined true false yes off
    optional required self this await new input value env include omit same-origin hash bcrypt argon2 sha256 md5 base64
    utf-8 sha-256 sha1 aes-256 oauth2 read write todo empty blank unknown default password secret hidden
    wrong right correct incorrect invalid valid weak strong long short safe secure insecure fine good bad okay gone lost
    set reset unset forgotten stolen broken different same there here simple complex easy public private visible known
    old too not also what that this unique random sent shown kept ready mandatory necessary available case-sensitive
    always never still just only already actually really very quite rather pretty probably definitely obviously now then
    about around under over inside within from with without like part either neither both more less exactly currently
    something nothing anything somewhere plain plaintext clear cleartext case case-insensitive out-of-date being getting
    written hardcoded read-only unavailable undisclosed enough insufficient identical present absent sensitive temporary
    alphanumeric numeric sufficient important essential crucial vulnerable common longer shorter stronger weaker
    incorrecta correcta segura débil inválida incorreta correta errada fraca forte faux faible oublié perdu expiré bon
    falsch richtig sicher unsicher korrekt weg abgelaufen ungültig sbagliata errata corretta scaduta
    """.split()  # noqa: SIM905
)

# A word before "password" that makes the rest of the sentence likely to be one.
OWNERS = ("my", "our", "the", "mi", "mon", "mein", "minha", "mia", "mijn", "moje", "мой", "admin", "root")

# A word before "pass" that makes it a ticket, or one go through something.
KINDS_OF_PASS = ("rail", "day", "bus", "ski", "season", "boarding", "travel", "first", "second", "forward", "backward")

# A word before "key" or "token" that makes it a credential, and one that makes it harmless.
CREDENTIAL_QUALIFIERS = ("api", "access", "auth", "private", "account", "master", "encryption", "signing", "license")
HARMLESS_QUALIFIERS = (
    "public", "pub", "publishable", "site", "primary", "foreign", "cache", "idempotency", "partition", "sort", "row",
    "object", "s3", "storage", "page", "next", "continuation", "by", "com", "mon", "hot", "host",
)  # fmt: skip
