// The frames of our statements. Expressions and queries are only delimited here: their text goes
// to Spark's parser. Nearly every choice is made on one token, and none on more than a few, which
// keeps parsing linear and lets an error say exactly what was expected.
parser grammar FrameParser;

options { tokenVocab = FrameLexer; }

statement
    : withClause? (merge | update | delete) SEMICOLON* EOF
    ;

// What Spark 3.5 lacks.
command
    : explain? (dryRun | transaction | evolvingMerge | call | showViews | tableCommand) SEMICOLON* EOF
    ;

explain
    : EXPLAIN (EXTENDED | CODEGEN | COST | FORMATTED)?
    ;

dryRun
    : DRY RUN remainder
    ;

transaction
    : TRANSACTION string VERSION number remainder
    ;

evolvingMerge
    : withClause? MERGE WITH SCHEMA EVOLUTION remainder
    ;

remainder
    : ~(SEMICOLON | UNCLOSED)+
    ;

call
    : CALL qualifiedName (OPEN_PAREN (argument (COMMA argument)*)? CLOSE_PAREN)?
    ;

argument
    : (identifier ARROW)? expression
    ;

showViews
    : SHOW MATERIALIZED VIEWS ((FROM | IN) qualifiedName)? (LIKE? STRING)?
    ;

tableCommand
    : ALTER TABLE target (addConstraint | dropConstraint)                         # alterConstraint
    | ALTER TABLE target CLUSTER BY (OPEN_PAREN columns CLOSE_PAREN | NONE)       # alterClustering
    | (DESC | DESCRIBE) (HISTORY target limit? | DETAIL target)                   # describe
    | RESTORE TABLE? target TO? (VERSION | TIMESTAMP) AS OF expression            # restore
    | REVERT COMMIT version ON TABLE? target                                      # revert
    | OPTIMIZE target (WHERE predicate)? zorder?                                  # optimize
    | VACUUM target (RETAIN number HOURS)? (DRY RUN)?                             # vacuum
    | CHECK TABLE target                                                          # check
    | (RUN | SCHEDULE) COMPACTION ON target (AT version)?                         # compact
    | SHOW (COMPACTION ON target limit? | INDEXES (FROM | IN) TABLE? target)      # show
    | SHOW CREATE EXTERNAL TABLE target FOR identifier (AS qualifiedName)?        # showExternal
    | CREATE INDEX (IF NOT EXISTS)? name=identifier ON TABLE? target
      (USING kind=identifier)? indexColumns optionList?                           # createIndex
    | DROP INDEX (IF EXISTS)? identifier ON TABLE? target                         # dropIndex
    | REFRESH INDEX identifier ON TABLE? target                                   # refreshIndex
    | COPY INTO target FROM (string | parenthesized) FILEFORMAT EQUALS identifier copiedFiles?
      (FORMAT_OPTIONS optionGroup)? (COPY_OPTIONS optionGroup)?                   # copy
    | SHOW POSITIONS ON TABLE? target                                             # showPositions
    | RESET POSITION string ON TABLE? target                                      # resetPosition
    | REFRESH MATERIALIZED VIEW target FULL? CASCADE?                             # refreshView
    | DROP MATERIALIZED VIEW (IF EXISTS)? target                                  # dropView
    | SHOW CREATE MATERIALIZED VIEW target                                        # showView
    ;

copiedFiles
    : FILES EQUALS OPEN_PAREN string (COMMA string)* CLOSE_PAREN
    | PATTERN EQUALS string
    ;

addConstraint
    : ADD CONSTRAINT identifier CHECK parenthesized
    ;

dropConstraint
    : DROP CONSTRAINT (IF EXISTS)? identifier
    ;

target
    : IDENTIFIER parenthesized
    | qualifiedName
    | STRING
    | parameter
    ;

limit
    : LIMIT number
    ;

version
    : DIGITS
    | STRING
    | parameter
    ;

string
    : STRING
    | parameter
    ;

number
    : DIGITS DIGITS?
    | parameter
    ;

parameter
    : QUESTION_MARK
    | COLON identifier
    ;

predicate
    : (parenthesized | ~(ZORDER | OPEN_PAREN | CLOSE_PAREN | SEMICOLON | UNCLOSED))+
    ;

zorder
    : ZORDER BY (OPEN_PAREN columns CLOSE_PAREN | columns)
    ;

columns
    : qualifiedName (COMMA qualifiedName)*
    ;

indexColumns
    : OPEN_PAREN qualifiedName optionList? (COMMA qualifiedName optionList?)* CLOSE_PAREN
    ;

optionList
    : OPTIONS optionGroup
    ;

optionGroup
    : OPEN_PAREN option (COMMA option)* CLOSE_PAREN
    ;

option
    : (qualifiedName | STRING) EQUALS? optionValue
    ;

optionValue
    : STRING | WORD | number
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
    | WORD | QUOTED_NAME | STRING | DIGITS | QUESTION_MARK | OTHER
    | plainKeyword
    | keywordAfterTable
    ;

operator
    : OPERATOR | COLON | EQUALS | STAR | AND | OR | NOT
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
    | ADD | ALTER | AT | CALL | CHECK | CODEGEN | COMMIT | COMPACTION | CONSTRAINT | COST
    | CREATE | DESC | DESCRIBE | DETAIL | DROP | DRY | EXISTS | EXPLAIN | EXTENDED
    | EXTERNAL | FOR
    | FORMATTED | HISTORY | HOURS | IDENTIFIER | IF | IN | INDEX | INDEXES | LIMIT | OF | OPTIMIZE
    | OPTIONS | REFRESH | RESTORE | RETAIN | REVERT | RUN | SCHEDULE | SHOW | TABLE
    | TIMESTAMP | TO | VACUUM | VERSION | ZORDER
    | FILES | PATTERN
    | COPY | COPY_OPTIONS | FILEFORMAT | FORMAT_OPTIONS | POSITION | POSITIONS | RESET | TRANSACTION
    | CASCADE | FULL | LIKE | MATERIALIZED | VIEW | VIEWS
    | CLUSTER | NONE
    ;

// These can follow a table's name, so as its alias they need AS.
keywordAfterTable
    : AS | ON | SET | USING
    ;

// These delimit expressions, so as names they need backticks or a qualifier.
reservedKeyword
    : AND | CASE | ELSE | NOT | OR | THEN | WHEN | WHERE
    ;
