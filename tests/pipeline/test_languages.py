# ruff: noqa: E501
import tomllib
from importlib.resources import files

import pytest

from pipeline.run import extract
from pipeline.text.cues import Lexicon
from pipeline.text.words import words_of
from tests.chats import chat
from tests.pipeline.reading import answered

# A decision | a pick | a standing preference | a fix | its failure | a question
CHATS = {
    "zh": "我们用 Postgres 而不是 MySQL，因为需要 JSONB 索引。|选第二个吧|以后请用中文回答。|试试增加 timeout 参数。|还是报错。|我们用 Redis 吗？",
    "ja": "JSONBが必要なので、MySQLではなくPostgresにします。|2番目でお願いします|今後は日本語で回答して。|timeout の設定変更を試してください。|同じエラーが出ます。|Redisにしますか？",
    "ko": "JSONB 인덱스가 필요해서, MySQL 대신 Postgres로 하자.|두 번째 걸로 할게요|앞으로는 한국어로 답해줘.|timeout 값을 늘려 보세요.|여전히 같은 오류가 나요.|Redis가 뭔가요?",
    "nl": "We gaan voor Postgres in plaats van MySQL, omdat we JSONB nodig hebben.|Doe maar de tweede|Antwoord voortaan in het Nederlands.|Probeer een hogere timeout.|Het werkt nog steeds niet.|Wat is het nut van een index?",
    "es": "Usemos Postgres en vez de MySQL porque el JSONB es clave.|La segunda|A partir de ahora responde en español.|Prueba con un timeout mayor.|Sigue fallando con el mismo error.|¿Qué es un índice?",
    "pt": "Vamos usar Postgres em vez de MySQL porque o JSONB é essencial.|Fico com a segunda|A partir de agora responda em português.|Tente um timeout maior.|Não funcionou, é o mesmo erro.|O que é um índice?",
    "fr": "On part sur Postgres au lieu de MySQL parce que le JSONB est vital.|Je prends la deuxième|Désormais réponds en français.|Essaie un timeout plus long.|Ça ne marche pas.|Pourquoi un index est utile ?",
    "de": "Wir nehmen Postgres statt MySQL, weil wir JSONB brauchen.|Die zweite bitte|Antworte ab jetzt bitte auf Deutsch.|Versuche ein längeres Timeout.|Das funktioniert nicht.|Was ist ein Index?",
    "ru": "Берём Postgres вместо MySQL, потому что нужен JSONB.|Давай второй|Всегда отвечай на русском.|Попробуйте увеличить timeout.|Это не помогло.|Что такое индекс?",
    "it": "Usiamo Postgres invece di MySQL perché il JSONB è vitale.|Scelgo la seconda|D'ora in poi rispondi in italiano.|Prova con un timeout maggiore.|Non funziona.|Cosa è un indice?",
}
each_language = pytest.mark.parametrize("language", CHATS)


def said(language):
    return CHATS[language].split("|")


def found(kind, language, *messages):
    """The chat opens with the language's plain question."""
    return [item for item in extract(chat(said(language)[5], *messages)).items if item.kind == kind and not item.likely]


@each_language
def test_has_every_english_key(language):
    english, other = (
        tomllib.loads((files("toffee_assets") / "cues" / f"{name}.toml").read_text("utf-8"))
        for name in ("en", language)
    )
    assert other.keys() == english.keys()
    assert other["phrases"].keys() == english["phrases"].keys()
    assert len(other["phrases"]["ordinals"]) == 5


@each_language
def test_decision_keeps_its_grounds(language):
    [decision] = found("decision", language, "OK.", said(language)[0], "OK.")
    assert "Postgres" in decision.text
    assert decision.rejected in (["MySQL"], [])
    assert "JSONB" in f"{decision.text} {decision.reason}"
    assert "Postgres" not in decision.reason


@each_language
def test_ordinal_picks_an_option(language):
    assert answered(chat(said(language)[5], "1. Redis\n2. Memcached", said(language)[1], "OK.")) == ["2. Memcached"]


@each_language
def test_standing_preference(language):
    assert found("preference", language, "OK.", said(language)[2], "OK.")


@each_language
def test_a_failure_keeps_the_fix(language):
    assert answered(chat(said(language)[5], *said(language)[3:5], "OK.")) == [said(language)[3]]


@each_language
def test_question_is_no_decision(language):
    assert not found("decision", language, "OK.", said(language)[5], "OK.")


@pytest.mark.parametrize(
    ("language", "offer", "reply"),
    [
        ("zh", "需要我添加 pytest 單元測試嗎？", "好的，麻煩你了"),
        ("ja", "pytest のテストを追加しましょうか？", "はい、お願いします"),
        ("ko", "pytest 테스트를 추가해 드릴까요?", "네, 부탁해요"),
        ("nl", "Zal ik tests met pytest toevoegen?", "Ja graag"),
        ("es", "¿Quieres que añada pruebas con pytest?", "Sí, hazlo"),
        ("pt", "Quer que eu adicione testes com pytest?", "Sim, pode fazer"),
        ("fr", "Veux-tu que j'ajoute des tests pytest ?", "Oui, vas-y"),
        ("de", "Soll ich Tests mit pytest ergänzen?", "Ja bitte"),
        ("ru", "Хотите, я добавлю тесты на pytest?", "Да, давай"),
        ("it", "Vuoi che aggiunga i test con pytest?", "Sì, procedi"),
    ],
)
def test_accepted_offer(language, offer, reply):
    assert answered(chat(said(language)[5], offer, reply, "OK.")) == [offer]


def cues(language, text):
    return Lexicon((language,)).cues(words_of(text))


@pytest.mark.parametrize(
    ("language", "description"),
    [
        ("es", "Mi app corre en AWS y usa Postgres."),
        ("pt", "Meu app roda na AWS e usa Postgres."),
        ("fr", "Mon appli tourne sur AWS et utilise Postgres."),
        ("de", "Ich habe Ubuntu und verwende Postgres."),
        ("ru", "Заменил MySQL на Mongo, изменилось только время ответа."),
        ("it", "La mia app gira su AWS e usa Postgres."),
        ("nl", "Ik heb Django en gebruik Postgres."),
        ("nl", "FastAPI is een framework om API's te bouwen, geen complete webserver."),
        ("nl", "Pas gisteren zag ik Redis."),
        ("zh", "我们用的是 MySQL，采用主从架构。"),
        ("zh", "ORM 会把对象转换成 SQL。"),
        ("ja", "今はPostgresを使っています。"),
        ("ja", "DjangoはORMを使います。"),
        ("ko", "성능은 인덱스로 결정됩니다."),
        ("ko", "ORM은 객체를 SQL로 바꿔서 작업을 줄여 주는 도구입니다."),
        # "Always" about what happens is no standing preference.
        ("es", "Siempre me sale este aviso."),
        ("pt", "Sempre aparece esse aviso."),
        ("fr", "Le service est désormais payant."),
        ("de", "In Zukunft wird Redis teurer."),
        ("ru", "Всегда выскакивает это предупреждение."),
        ("it", "In futuro Redis costerà di più."),
        ("nl", "Altijd als ik Redis start duurt het lang."),
        ("zh", "始终连不上 Redis。"),
        ("ja", "毎回夜中に落ちます。"),
        ("ko", "항상 밤에 죽어요."),
    ],
)
def test_description_instructs_nothing(language, description):
    draft = extract(chat(said(language)[5], "OK.", description, "OK."))
    assert language in draft.lexicon.languages
    assert not draft.exchanges[1].cues & {"order", "commit", "lasting"}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "Si vamos a usar Redis, la caché será más rápida."),
        ("de", "Nehmen wir an, Redis fällt aus."),
        ("ru", "Если будем использовать Redis, будет быстрее."),
        ("nl", "We nemen aan dat Redis sneller is."),
        ("ja", "ORMはSQLを隠して、処理を簡単にします。"),
    ],
)
def test_words_of_choosing_that_choose_nothing(language, text):
    assert not found("decision", language, "OK.", text, "OK.")


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("es", "Vale, gracias"),
        ("pt", "Beleza, obrigado"),
        ("fr", "D'accord, merci"),
        ("ru", "Хорошо, спасибо"),
        ("it", "Va bene, grazie"),
        ("nl", "Prima, bedankt"),
        ("zh", "好的，谢谢"),
        ("ja", "了解です、ありがとう"),
        ("ko", "응답이 너무 느려요"),
    ],
)
def test_reply_is_no_yes(language, reply):
    assert not cues(language, reply) & {"accept", "adopt"}


@pytest.mark.parametrize(
    ("language", "change"),
    [
        ("es", "Pensandolo mejor, usemos RQ en lugar de Celery."),
        ("pt", "Pensando bem, vamos usar RQ ao inves do Celery."),
        ("ru", "Передумал, берем RQ вместо Celery."),
        ("it", "Ripensandoci, usiamo RQ anziche Celery."),
        ("nl", "Bij nader inzien gebruiken we RQ in plaats van Celery."),
    ],
)
def test_change_of_mind_typed_without_accents(language, change):
    [decision] = found("decision", language, "OK.", change, "OK.")
    assert "RQ" in decision.text
    assert decision.rejected == ["Celery"]


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("es", "me quedo con la opcion 2"),
        ("pt", "pode ser a segunda"),
        ("fr", "Plutot la deuxieme"),
        ("de", "Dann doch lieber die zweite"),
        ("ru", "Остановимся на втором варианте"),
        ("it", "direi la seconda"),
        ("ko", "예산이 없어서 두 번째 걸로 할게요"),
    ],
)
def test_everyday_pick(language, reply):
    assert answered(chat(said(language)[5], "1. Redis\n2. Memcached", reply, "OK.")) == ["2. Memcached"]


@pytest.mark.parametrize(
    ("language", "matter"),
    [
        ("es", "Lo de Stripe queda pendiente."),
        ("pt", "A parte do Stripe fica pra depois."),
        ("fr", "Pour Stripe on verra plus tard."),
        ("de", "Das mit Stripe klaeren wir spaeter."),
        ("ru", "Stripe пока отложим."),
        ("it", "Stripe resta in sospeso."),
        ("nl", "Op Stripe kom ik later terug."),
        ("zh", "Stripe 的事，以后再说。"),
        ("ja", "Stripeの件は保留です。"),
        ("ko", "Stripe 부분은 일단 보류할게요."),
    ],
)
def test_matter_put_off(language, matter):
    read = extract(chat(said(language)[5], "OK.", matter, "OK.")).exchanges[1].cues
    assert {"later", "unsettled"} <= read
    assert "lasting" not in read


@pytest.mark.usefixtures("even_scores")
def test_spanish_todo_means_all():
    assert not found("open", "es", "OK.", "La licencia vale para todo el proyecto.", "OK.")


def test_french_c_est_is_no_letter():
    menu = "A) Redis\nB) Memcached\nC) Varnish"
    assert answered(chat(said("fr")[5], menu, "La solution c'est de vider le cache.", "OK.")) == []
    assert answered(chat(said("fr")[5], menu, "La solution C.", "OK.")) == ["C) Varnish"]


@pytest.mark.usefixtures("even_scores")
def test_portuguese_no_means_in_the():
    messages = "O Postgres aguenta bem essa carga.", "No Postgres, a tabela tem um milhão de linhas.", "OK."
    assert not found("decision", "pt", *messages)
