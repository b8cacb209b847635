package com.biotools.meerkat;

/** Two players, with an empty seat between them. */
public class GameInfo {
    public double toCall;
    public long getGameID() { return 7; }
    public boolean isNoLimit() { return true; }
    public boolean isPotLimit() { return false; }
    public double getSmallBlindSize() { return 0.01; }
    public double getBigBlindSize() { return 0.02; }
    public int getNumSeats() { return 3; }
    public boolean inGame(int seat) { return seat != 1; }
    public double getBankRoll(int seat) { return 1.15; }
    public String getPlayerName(int seat) { return seat == 0 ? "Zo\u00eb \"1\"" : "Bo"; }
    public double getAmountToCall(int seat) { return toCall; }
    public String getBoard() { return "2c 7d 9h "; }
}
