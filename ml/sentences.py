"""Sentence boundaries, from nltk's Punkt with our own word lists, so that no data is downloaded."""

import re

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

_ABBREVIATIONS = """al approx cf co corp dept dr e.g eq eqn esp etc fig figs i.e inc incl jr ltd mr mrs ms no pp prof
ph.d resp sec sr st tab u.k u.s univ v viz vol vs w.r.t jan feb mar apr jun jul aug sep sept oct nov dec"""
_SENTENCE_STARTERS = "a an as for he however in it its on our she the their these they this to we while"

_parameters = PunktParameters()
_parameters.abbrev_types = set(_ABBREVIATIONS.split())
_parameters.sent_starters = set(_SENTENCE_STARTERS.split())
_punkt = PunktSentenceTokenizer(_parameters)

# Punkt knows neither line breaks nor Chinese stops.
_PASSAGE = re.compile(r"\S[^\n。！？]*[。！？]?")
# It also takes the last letter of "Command R." or "Corvid-7B-v0.1 by X." for an initial, and "Labs Inc." for no end.
_MISSED_END = re.compile(r"(?:\b(?:Inc|Ltd|Corp)|[\w-]-[A-Za-z]|\b[A-Z])\.(?= [A-Z][A-Za-z]*(?:-?\d|-[A-Z]+\b))")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence of cleaned text, in which a line is a paragraph."""
    spans = []
    for passage in _PASSAGE.finditer(text):
        words, offset = passage[0].rstrip(), passage.start()
        for start, end in _punkt.span_tokenize(words) if " " in words else [(0, len(words))]:
            for missed in _MISSED_END.finditer(words, start, end):
                spans.append((offset + start, offset + missed.end()))
                start = missed.end() + 1
            spans.append((offset + start, offset + end))
    return spans
