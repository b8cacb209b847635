"""Hands written as a line of moves: f folds, c checks or calls, and a number raises to that total."""

from holdemml.engine import Game, Move
from holdemml.engine.cards import parse_cards
from holdemml.engine.deal import Deal

HOLDINGS = "AsAh KsKh QsQh JsJh TsTh 9s9h"


def deal(stacks, moves="", *, holdings=HOLDINGS, board="2c3d7c8d4h", **game):
    game = Game(small_blind=5, big_blind=10, **game)
    setup = game.setup([f"P{seat}" for seat in range(len(stacks))], stacks=stacks)
    cards = [parse_cards(holding) for holding in holdings.split()][: len(stacks)]
    hand = Deal(game, setup, cards, parse_cards(board))
    for move in moves.split():
        hand.act(Move("raise", int(move)) if move.isdigit() else Move({"f": "fold", "c": "call"}[move]))
    return hand
