package com.biotools.meerkat.util;

import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.util.Properties;

public class Preferences {
    private final Properties values = new Properties();
    private final File file;

    public Preferences(File file) throws IOException { values.load(new FileReader(this.file = file)); }
    public File getFile() { return file; }
    public String getPreference(String key, String otherwise) { return values.getProperty(key, otherwise); }
}
