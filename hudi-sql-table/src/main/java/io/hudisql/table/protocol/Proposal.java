package io.hudisql.table.protocol;

/** An entry, and the file that proposed it. */
final class Proposal {
  /** What comes before the first slot. */
  static final Proposal NONE = new Proposal(new Ballot(0, 0, "nobody", true), new Entry());

  final Ballot ballot;
  final Entry entry;

  Proposal(Ballot ballot, Entry entry) {
    this.ballot = ballot;
    this.entry = entry;
  }
}
