// The frames of our statements. Expressions and queries are only delimited here: their text goes
// to Spark's parser. Every choice is made on one token, which keeps parsing linear and lets an
// error say exactly what was expected.
parser grammar FrameParser;

options { tokenVocab = FrameLexer; }

statement
    : withClause? (merge | update | delete) SEMICOLON* EOF
    ;

withClause
    : WITH namedQuery (COMMA namedQuery)*
    ;

// The first of two groups lists column names.
namedQuery
    : identifier (AS parenthesized | parenthesized (AS? parenthesized)?)
    ;

merge
    : MERGE (WITH SCHEMA EVOLUTION)? INTO aliasedTable USING mergeSource ON expression mergeClause+
    ;

mergeSource
    : aliasedTable
    | parenthesized alias?
    ;

// Wider than what is legal, so that a wrong pairing gets a sentence and not a list of tokens.
mergeClause
    : WHEN NOT? MATCHED (BY (SOURCE | TARGET))? (AND expression)? THEN mergeAction
    ;

mergeAction
    : DELETE
    | UPDATE SET (STAR | assignments)
    | INSERT (STAR | insertValues)
    ;

insertValues
    : OPEN_PAREN qualifiedName (COMMA qualifiedName)* CLOSE_PAREN
      VALUES OPEN_PAREN expression (COMMA expression)* CLOSE_PAREN
    ;

update
    : UPDATE aliasedTable SET assignments (WHERE expression)?
    ;

delete
    : DELETE FROM aliasedTable (WHERE expression)?
    ;

assignments
    : assignment (COMMA assignment)*
    ;

assignment
    : qualifiedName EQUALS expression
    ;

aliasedTable
    : qualifiedName alias?
    ;

alias
    : AS identifier
    | bareAlias
    ;

qualifiedName
    : identifier (DOT nameAfterDot)*
    ;

// END is a column where an operand must stand, and closes a CASE after one.
expression
    : operator* operand (operator+ operand | term)*
    ;

operand
    : term
    | END
    ;

term
    : parenthesized
    | bracketed
    | caseExpression
    | DOT (nameAfterDot | DIGITS)
    | WORD | QUOTED_NAME | STRING | DIGITS | OTHER
    | plainKeyword
    | keywordAfterTable
    ;

operator
    : OPERATOR | EQUALS | STAR | AND | OR | NOT
    ;

caseExpression
    : CASE expression? (WHEN expression THEN expression)+ (ELSE expression)? END
    ;

parenthesized
    : OPEN_PAREN enclosed* CLOSE_PAREN
    ;

bracketed
    : OPEN_BRACKET enclosed* CLOSE_BRACKET
    ;

enclosed
    : parenthesized
    | bracketed
    | ~(OPEN_PAREN | CLOSE_PAREN | OPEN_BRACKET | CLOSE_BRACKET | SEMICOLON | UNCLOSED)
    ;

nameAfterDot
    : identifier
    | reservedKeyword
    ;

identifier
    : bareAlias
    | keywordAfterTable
    ;

bareAlias
    : WORD | QUOTED_NAME | END | plainKeyword
    ;

// Each keyword but END belongs to exactly one of the next three rules.
plainKeyword
    : BY | DELETE | EVOLUTION | FROM | INSERT | INTO | MATCHED | MERGE | SCHEMA | SOURCE | TARGET
    | UPDATE | VALUES | WITH
    ;

// These can follow a table's name, so as its alias they need AS.
keywordAfterTable
    : AS | ON | SET | USING
    ;

// These delimit expressions, so as names they need backticks or a qualifier.
reservedKeyword
    : AND | CASE | ELSE | NOT | OR | THEN | WHEN | WHERE
    ;
