"""Where each live source is, and on what terms."""

from typing import NamedTuple

ENDPOINTS = {
    "arxiv": "https://export.arxiv.org/api/query",
    "arxiv_feed": "https://rss.arxiv.org/rss",
    "wikipedia": "https://en.wikipedia.org/w/api.php",
    "wikidata": "https://www.wikidata.org/w/api.php",
    "serper": "https://google.serper.dev/search",
    "hub": "https://huggingface.co",
}

_GITHUB = "https://raw.githubusercontent.com"


class LiveCatalogue(NamedTuple):
    url: str
    origin: str
    """The publisher whose columns the download must have."""
    credit: str
    terms: str | None = None
    """None where the publisher states none for the data."""

    @property
    def by_default(self) -> bool:
        return self.terms is not None


CATALOGUES = {
    "epoch": LiveCatalogue(
        "https://epoch.ai/data/all_ai_models.csv", "epoch", "Epoch AI, Data on AI Models", "CC BY 4.0"
    ),
    "epoch-notable": LiveCatalogue(
        "https://epoch.ai/data/notable_ai_models.csv", "epoch", "Epoch AI, Notable AI Models", "CC BY 4.0"
    ),
    "models-dev": LiveCatalogue("https://models.dev/api.json", "models.dev", "models.dev", "MIT"),
    "wikipedia-list": LiveCatalogue(
        "https://en.wikipedia.org/wiki/List_of_large_language_models",
        "wikipedia",
        "Wikipedia contributors, List of large language models",
        "CC BY-SA 4.0",
    ),
    "open-llms": LiveCatalogue(
        f"{_GITHUB}/eugeneyan/open-llms/HEAD/README.md", "open-llms", "eugeneyan/open-llms", "Apache 2.0"
    ),
    "ecosystem-graphs": LiveCatalogue(
        f"{_GITHUB}/stanford-crfm/ecosystem-graphs/HEAD/resources/all_assets.csv",
        "ecosystem-graphs",
        "Stanford CRFM, Ecosystem Graphs",
    ),
    "openrouter": LiveCatalogue("https://openrouter.ai/api/v1/models", "openrouter", "OpenRouter"),
    "lmarena": LiveCatalogue(
        f"{_GITHUB}/fboulnois/llm-leaderboard-csv/HEAD/csv/lmarena_text.csv",
        "lmarena",
        "LMArena, through fboulnois/llm-leaderboard-csv",
    ),
    "open-llm-leaderboard": LiveCatalogue(
        f"{_GITHUB}/fboulnois/llm-leaderboard-csv/HEAD/csv/huggingface_v2.csv",
        "open-llm-leaderboard",
        "Hugging Face, Open LLM Leaderboard, through fboulnois/llm-leaderboard-csv",
    ),
    "datalearner": LiveCatalogue(
        "https://www.datalearner.com/ai-models/pretrained-models", "datalearner", "DataLearner"
    ),
}
