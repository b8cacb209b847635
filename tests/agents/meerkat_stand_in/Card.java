package com.biotools.meerkat;

public record Card(String text) {
    public String toString() { return text; }
}
