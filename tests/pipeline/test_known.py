import pytest

from pipeline.text.cues import lexicon_for
from pipeline.text.known import Known
from tests.chats import chat


def lacking(said, claim):
    return Known(chat(said), lexicon_for([claim])).lacking(claim)


@pytest.mark.parametrize(
    ("said", "claim"),
    [
        ("cloud sql on postgres, 16 GB", "Run CloudSQL with PostgreSQL and 16GB"),
        ("1500 rows, MAX_ROWS_100", "Fetch 1,500 rows from both APIs. Limit: 100"),
        ("budget 12 500 €, 1.000 Stück, 3,5 kg", "12500 for 1000 pieces of 3.5 kg"),
        ("50k users and three servers", "50,000 users on 3 servers"),
        ("meet at 15:00 on 2025-06-09", "Meet at 3 pm on June 9, 2025"),
        ("python 3.11, share 95.98%, mean 6.2371", "Python 3, 96% and a mean of 6.2"),
        ("1. red\n2. blue", "I took option 2"),
        ("문제는 104개입니다", "104개를 풀었다"),
        ("سلام دوست من", "I write in Persian"),
        ("it is in C:\\Users\\me", "I am on Windows"),
        ("the Definition of Done; blood pressure is up, blood pressure is down", "The DoD, and BP"),
        ("see smashingmagazine.com", "I read Smashing Magazine"),
        ("Я живу в Москве и это хорошо", "Он не был в городе Москва"),
        ("the sky", "Untested. Unify it, and ALWAYS check. Current Main Choice: none"),
        ("Wir nehmen Redis", "Ich nehme Redis als Speicher, weil es nicht so schwer ist"),
        ("بودجه ۴۵۰۰ است و 14 نفر", "4,500 for ١٤ people"),
        ("预算两万元，三十五个人", "预算20000元，35人"),
        ("fifteen vans, forty-five staff, two hundred and ten bikes", "15 vans, 45 staff, 210 bikes"),
        ("12 bikes and some vans", "Twelve bikes and four vans"),
        ("open at 7:30 on Saturday, margin 0.15", "Opens 7.30 on Sat, at 15%"),
        ("it runs on k8s, in ts", "It is TypeScript on Kubernetes"),
        ("due on the 31st of may", "Due 31 May"),
        ("place the electrocardiogram leads", "Place the ECG leads"),
        ("switch on WAL", "It uses Write-Ahead Logging"),
        ("the sky", "2. Key Technical Concepts: none. Subplots remain."),
        (
            "Mam piekarnię w Gdańsku i chcę sklep internetowy, więc użyjmy do tego Flaska.",
            "Wybrano Flask. Trzeba napisać testy. Klient czeka.",
        ),
    ],
)
def test_rewording_is_not_flagged(said, claim):
    assert lacking(said, claim) == []


@pytest.mark.parametrize(
    ("said", "claim", "invented"),
    [
        ("port 8443, version 1.5", "Use port 443 and version 15", ["443", "15"]),
        ("1. red\n2. blue\n3. green", "It retries 3 times", ["3"]),
        ("it takes 16.3 s, in commit a42f9c1", "It takes 16 s or 42 s, in b42f9c1", ["b42f9c1", "16", "42"]),
        ("call load_user_by_id", "save_user replaces load_user", ["save_user", "load_user"]),
        ("the config is in app.py", "See config.py", ["config.py"]),
        ("we redistribute it", "Redis is the cache", ["Redis"]),
        ("the queue", "Install `dramatiq` (Okafor's idea) over SMTP", ["dramatiq", "Okafor", "SMTP"]),
        ("close the window", "I am on Windows, and write Persian", ["Windows", "Persian"]),
        ("the bucket", "Keep it in S3", ["S3"]),
        ("数据库改用PostgreSQL吧", "数据库用MySQL", ["MySQL"]),
        ("도구를 씁니다", "AI는 Calibre를 추천했다", ["Calibre"]),
        ("Wir nehmen Redis", "Ich nehme Redis als Speicher, und nicht Kafka", ["Kafka"]),
        ("Wir nehmen Redis", "Ich nehme Redis, und Peter ist nicht dabei", ["Peter"]),
        ("the till", "Stripe takes the cards", ["Stripe"]),
        ("عدد 12", "عدد ١٧", ["17"]),
        ("we have 3 ovens", "There are five ovens", ["five"]),
        ("you may start by 14 March", "Start by 14 May", ["May"]),
        ("place the electrocardiogram leads", "Place the EEG leads on the ECG table", ["EEG", "ECG"]),
    ],
)
def test_a_name_or_number_of_its_own_is(said, claim, invented):
    assert lacking(said, claim) == invented
