"""Ollama's own chat route: its OpenAI-compatible one cannot set the window."""

from pipeline.llm.call import AnyCall
from pipeline.llm.errors import CutOff, ModelError, TooLong
from pipeline.llm.wires.wire import Json, Request, Wire, check_all_was_read, messages


class Ollama(Wire):
    def request(self, call: AnyCall) -> Request:
        body = {
            "model": self.endpoint.model,
            "messages": messages(call),
            "stream": False,
            # Reasoning would use up the reply's few tokens. gpt-oss cannot do without, and heeds only a level.
            "think": "low" if "gpt-oss" in self.endpoint.model.lower() else False,
            "format": call.schema(bounded=True),
            # Without these two, an overflow silently loses the start of the prompt.
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": self.endpoint.window, "num_predict": call.reply_tokens, "temperature": 0},
        }
        return Request("/api/chat", self.bearer(), body)

    def text(self, reply: Json, call: AnyCall) -> str:
        if error := reply.get("error"):
            raise ModelError(str(error))
        tokens_read = reply.get("prompt_eval_count") or 0
        if tokens_read >= self.endpoint.window - 1:
            raise TooLong("the prompt filled the whole window, so the server may have cut it")
        # Old servers leave a system prompt that they have cached out of the count.
        check_all_was_read(tokens_read, call.prompt)
        if (ending := reply["done_reason"]) == "length":
            raise CutOff(after_thinking=bool(reply.get("message", {}).get("thinking")))
        if ending != "stop":
            raise ModelError(f"the reply ended for an unknown reason ({ending})")
        return str(reply["message"]["content"])
