"""The files that each platform exports for some intents, as `{path: content}`."""

import json
import re
import shutil

from helpers import write
from reading_helpers import pairs


def dialogflow_cx(intents, language="en"):
    files = {"agent.json": {"defaultLanguageCode": "en"}}
    for name, texts in intents.items():
        phrases = [{"parts": [{"text": t[:2]}, {"text": t[2:], "parameterId": "a"}]} for t in texts]
        files[f"intents/{name}/{name}.json"] = {"displayName": name, "priority": 500000}
        files[f"intents/{name}/trainingPhrases/{language}.json"] = {"trainingPhrases": phrases}
    return files


def dialogflow_es(intents, language="en"):
    files = {"agent.json": {"language": "en"}}
    for name, texts in intents.items():
        files[f"intents/{name}.json"] = {"name": name, "contexts": [], "priority": 500000}
        files[f"intents/{name}_usersays_{language}.json"] = [
            {"data": [{"text": text}], "isTemplate": True} for text in texts
        ]
    files["entities/kind.json"] = {"name": "kind"}
    files[f"entities/kind_entries_{language}.json"] = [{"value": language, "synonyms": ["two"]}]
    return files


def lex(intents, language="en_GB"):
    locale = f"Bot/BotLocales/{language}"
    value = {"sampleValue": {"value": language}, "synonyms": [{"value": "two"}]}
    files = {
        "Manifest.json": {"metaData": {"fileFormat": "LexJson"}},
        f"{locale}/BotLocale.json": {"identifier": language},
        f"{locale}/SlotTypes/kind/SlotType.json": {"name": "kind", "slotTypeValues": [value]},
    }
    for name, texts in intents.items():
        said = [{"utterance": text} for text in texts]
        files[f"{locale}/Intents/{name}/Intent.json"] = {"name": name, "sampleUtterances": said}
        files[f"{locale}/Intents/{name}/Slots/s/Slot.json"] = {"name": "s", "slotTypeName": "kind"}
    return files


def alexa(intents, language="en-GB"):
    slots = [{"name": "s", "type": "kind"}]
    model = {
        "intents": [{"name": n, "samples": ts, "slots": slots} for n, ts in intents.items()],
        "types": [{"name": "kind", "values": [{"name": {"value": language, "synonyms": ["two"]}}]}],
    }
    return {f"models/{language}.json": {"interactionModel": {"languageModel": model}}}


def luis_lu(intents, language="en-gb"):
    lines = ["> Bikes", "@ list kind =", f"  - {language} :", "    - two"]
    for name, texts in intents.items():
        escaped = [re.sub(r"\{(?!kind\})", r"\\{", text) for text in texts]
        lines += ["", f"# {name}", *(f"- {text}" for text in escaped)]
    return {f"bot.{language}.lu": "\n".join(lines)}


def nlpjs(intents, language="en-GB"):
    corpus = {
        "locale": language,
        "data": [{"intent": name, "utterances": texts} for name, texts in intents.items()],
        "entities": {"kind": {"options": {"id_1": [language, "two"]}}, "code": "/\\d+/"},
    }
    return {f"corpus-{language}.json": corpus}


def botpress(intents, language="en"):
    files = {"bot.config.json": {"languages": [language]}}
    for name, texts in intents.items():
        said = {language: [f"[{text}](slot)" for text in texts]}
        files[f"intents/{name}.json"] = {"name": name, "contexts": ["global"], "utterances": said}
    return files


def wit(intents, language="en"):
    rows = [{"text": text, "intent": name, "traits": []} for text, name in pairs(intents)]
    return {
        "app.json": {"lang": language},
        "utterances/utterances-1.json": {"utterances": rows[:1]},
        "utterances/utterances-2.json": {"utterances": rows[1:]},
    }


EXPORTS = {
    "Dialogflow CX": dialogflow_cx,
    "Dialogflow ES": dialogflow_es,
    "Lex V2": lex,
    "Alexa": alexa,
    "LUIS .lu": luis_lu,
    "NLP.js": nlpjs,
    "Botpress": botpress,
    "Wit.ai": wit,
}


def as_text(content):
    return content if isinstance(content, str) else json.dumps(content, indent=1)


def saved(files):
    shutil.rmtree("bot", ignore_errors=True)
    for path, content in files.items():
        write(f"bot/{path}", content if isinstance(content, bytes) else as_text(content))
    return "bot"
