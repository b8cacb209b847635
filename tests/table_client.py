"""A player at the web table, and an opponent whose range is known."""

import asyncio

import httpx

from holdemml.agents import Agent, mix
from holdemml.pipeline.web.server import application


class Pairs(Agent):
    """Before the flop it raises every pair, and a tenth of the rest. After it, it bets only with aces."""

    def policy(self, view):
        ranks = view.cards[0][0] + view.cards[1][0]
        if view.round:
            return view.raise_pot() if ranks == "AA" else view.call()
        if len(view.actions) > 1:
            return view.call()
        return view.raise_to(300) if ranks[0] == ranks[1] else mix((view.raise_to(300), 1), (view.call(), 9))


class Client:
    """Calls the application in this process, with no socket."""

    def __init__(self, session):
        transport = httpx.ASGITransport(application(session))
        self.http = httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1:8652")

    def get(self, path, **more):
        return asyncio.run(self.http.get(path, **more))

    def post(self, path, **more):
        return asyncio.run(self.http.post(path, **more))


class Player:
    def __init__(self, session):
        self.client = Client(session)
        self.state = self.client.get("/api/state").json()

    def order(self, kind, **more):
        hand = self.state["hand"]
        return {
            "sitting": self.state["sitting"],
            "hand": hand["number"],
            "turn": hand["turn"],
            "kind": kind,
        } | more

    def send(self, kind, **more):
        response = self.client.post("/api/move", json=self.order(kind, **more))
        assert response.status_code == 200, response.text
        self.state = response.json()

    def call_down(self, hands=1):
        for _ in range(hands):
            if self.state["hand"]["result"]:
                self.send("next")
            while self.state["hand"]["choices"]:
                self.send("call")

    def review(self):
        return self.client.get(f"/api/review/{self.state['hand']['number']}")
