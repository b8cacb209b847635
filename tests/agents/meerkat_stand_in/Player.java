package com.biotools.meerkat;

public interface Player {}
