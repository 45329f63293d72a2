"""What exporters, APIs and people call the two sides of a chat."""

import re
from typing import Literal

Speaker = Literal["user", "assistant", "system", "tool"]

_PLATFORMS = {
    "chatgpt": "chatgpt", "gpt": "chatgpt", "claude": "claude", "gemini": "gemini", "bard": "gemini", "grok": "grok",
    "deepseek": "deepseek", "copilot": "copilot", "perplexity": "perplexity",
}  # fmt: skip
_PERSON = """user human you me prompt question q prompter request person customer
    usuario usuário tú tu você utilisateur vous moi benutzer nutzer du sie ich utente io jij gebruiker ty użytkownik
    вы ты я пользователь вопрос frage pregunta pergunta domanda sen siz anda bạn
    あなた ユーザー 私 自分 質問 你 您 我 用户 用戶 使用者 问 提问 나 사용자 질문"""
_ASSISTANT = """assistant ai bot model response answer a chatbot llm agent bing mistral llama qwen kimi cursor codex
    asistente assistente assistent ia ki asystent ассистент ответ antwort respuesta resposta réponse risposta
    アシスタント 回答 助手 答 模型 어시스턴트 답변"""
_SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(_PERSON.split(), "user"),
    **dict.fromkeys([*_ASSISTANT.split(), *_PLATFORMS, "le chat", "meta ai", "ai assistant"], "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation", "function_call", "ipython"), "tool"),
}
_MODEL = re.compile(
    rf"(?:google |github |microsoft )?(?:{'|'.join(_PLATFORMS)}|llama|qwen|mistral)"
    r"(?:[ -]?(?:[rvo]?\d[\w.]*+|opus|sonnet|haiku|pro|flash|mini|turbo|thinking|advanced|chat|ai|code))*+"
)
_PLATFORM_NAME = re.compile(rf"\b({'|'.join(_PLATFORMS)})(?![a-z])")


def speaker_named(name: str) -> Speaker | None:
    name = name.strip().casefold()
    return _SPEAKERS.get(name) or ("assistant" if _MODEL.fullmatch(name) else None)


def platform_named(text: str) -> str:
    """The platform that a label, a model's name or an address mentions, or an empty string."""
    found = _PLATFORM_NAME.search(text.casefold())
    return _PLATFORMS[found[1]] if found else ""
