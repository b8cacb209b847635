package com.biotools.meerkat;

public record Action(int getType, double getToCall, double getAmount) {
    public static Action foldAction(double toCall) { return new Action(0, toCall, 0); }
    public static Action checkAction() { return new Action(1, 0, 0); }
    public static Action callAction(double toCall) { return new Action(2, toCall, 0); }
    public static Action betAction(double amount) { return new Action(3, 0, amount); }
    public static Action raiseAction(double toCall, double amount) { return new Action(4, toCall, amount); }
    public boolean isFold() { return getType == 0; }
    public boolean isCheckOrCall() { return getType == 1 || getType == 2; }
    public boolean isBetOrRaise() { return getType == 3 || getType == 4; }
    public boolean isSmallBlind() { return getType == 5; }
    public boolean isBigBlind() { return getType == 6; }
    public boolean isAllInPass() { return getType == 8; }
    public boolean isMuck() { return getType == 9; }
}
