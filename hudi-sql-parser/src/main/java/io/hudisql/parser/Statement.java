package io.hudisql.parser;

/** A parsed statement. Every implementation is immutable. */
public interface Statement {}
