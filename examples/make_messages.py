"""Write the messages of the guide on text. They are put together from phrases: no one sent them.

Usage: python examples/make_messages.py
"""

from pathlib import Path

import numpy as np
import pandas as pd

UNLABELLED = 1_000
THINGS = "lamp, kettle, jacket, desk, rug, camera, tent, mirror, toaster, chair, radio, scarf"
OPENINGS = "||Hello, |Hi! |Good morning.\n|Dear team,\n|Sorry to bother you, but |Urgent: "
ENDINGS = "||. Thanks|. Please help!|. What now? 🙁|, which is not on|.\nKind regards|!!"
ASIDES = (
    "||||I paid by card, and |I have an account with you, and |your parcels are usually quick, but "
    "|I seldom send things back, but |I ordered last week and |as I said on the phone, "
)
PHRASES = {
    "delivery": "my {} has not arrived|where is my {}?|the courier left the {} in the rain"
    "|tracking shows no movement for the {}|the {} went to the wrong address|I am still waiting "
    'for the {}|it says "delivered", but there is no {}|when will you ship the {}?|can the {} come '
    "on Saturday?|the driver never rang|the {} is stuck at the depot|nobody brought the {}",
    "payment": "you charged me twice for the {}|my card was declined|the invoice for the {} is "
    "wrong|the {} cost more than it said|the voucher took nothing off the {}|can I pay for the {} "
    "in parts?|there is a fee that I do not know|I need a receipt for the {}|the bank shows two "
    "debits|why is there tax on the {}?|the money left, but no order came of it",
    "return": "the {} is broken, and I want to send it back|how do I return the {}?|can I swap "
    "the {} for another?|the {} is too small|I have changed my mind about the {}|the {} is not as "
    "in the picture|please collect the faulty {}|I need a label to post the {} back|the {} stopped "
    "working after a day|the {} has the wrong colour",
    "account": "I cannot log in|I forgot my password|please delete my profile|how do I change my "
    "email address?|the code to sign in never comes|stop sending me the newsletter|my saved {} "
    "has gone from the wish list|I am locked out|my name is misspelt on the site",
}
SHARES = [0.4, 0.25, 0.2, 0.15]


def messages(count: int, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)

    def one_of(choices: str, separator: str = "|") -> str:
        return str(random.choice(choices.split(separator)))

    def message(topic: str) -> str:
        matter = one_of(PHRASES[topic]).format(one_of(THINGS, ", "))
        ending = "" if matter.endswith("?") else one_of(ENDINGS)
        return one_of(OPENINGS) + one_of(ASIDES) + matter + ending

    topics = random.choice(list(PHRASES), count, p=SHARES)
    return pd.DataFrame(
        {
            "ticket": [f"T-{number}" for number in random.permutation(9 * count)[:count] + 1000],
            "channel": random.choice(["email", "chat", "form"], count),
            "message": [message(topic) for topic in topics],
            "topic": topics,
        }
    )


if __name__ == "__main__":
    path = Path(__file__).with_name("messages.csv")
    messages(UNLABELLED).drop(columns="topic").to_csv(path, index=False)
