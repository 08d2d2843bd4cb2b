// Splits SQL at the places where Spark's lexer does, but tells apart only the tokens that shape a
// statement's frame. The input stream presents letters in upper case.
lexer grammar FrameLexer;

AND: 'AND';
AS: 'AS';
BY: 'BY';
CASE: 'CASE';
DELETE: 'DELETE';
ELSE: 'ELSE';
END: 'END';
EVOLUTION: 'EVOLUTION';
FROM: 'FROM';
INSERT: 'INSERT';
INTO: 'INTO';
MATCHED: 'MATCHED';
MERGE: 'MERGE';
NOT: 'NOT';
ON: 'ON';
OR: 'OR';
SCHEMA: 'SCHEMA';
SET: 'SET';
SOURCE: 'SOURCE';
TARGET: 'TARGET';
THEN: 'THEN';
UPDATE: 'UPDATE';
USING: 'USING';
VALUES: 'VALUES';
WHEN: 'WHEN';
WHERE: 'WHERE';
WITH: 'WITH';

// The words of commands. None is reserved.
ADD: 'ADD';
ALTER: 'ALTER';
AT: 'AT';
CALL: 'CALL';
CASCADE: 'CASCADE';
CHECK: 'CHECK';
CLUSTER: 'CLUSTER';
CODEGEN: 'CODEGEN';
COMMIT: 'COMMIT';
COMPACTION: 'COMPACTION';
CONSTRAINT: 'CONSTRAINT';
COPY: 'COPY';
COPY_OPTIONS: 'COPY_OPTIONS';
COST: 'COST';
CREATE: 'CREATE';
DESC: 'DESC';
DESCRIBE: 'DESCRIBE';
DETAIL: 'DETAIL';
DROP: 'DROP';
DRY: 'DRY';
EXISTS: 'EXISTS';
EXPLAIN: 'EXPLAIN';
EXTENDED: 'EXTENDED';
EXTERNAL: 'EXTERNAL';
FILEFORMAT: 'FILEFORMAT';
FILES: 'FILES';
FOR: 'FOR';
FORMAT_OPTIONS: 'FORMAT_OPTIONS';
FORMATTED: 'FORMATTED';
FULL: 'FULL';
HISTORY: 'HISTORY';
HOURS: 'HOURS';
IDENTIFIER: 'IDENTIFIER';
IF: 'IF';
IN: 'IN';
INDEX: 'INDEX';
INDEXES: 'INDEXES';
LIKE: 'LIKE';
LIMIT: 'LIMIT';
MATERIALIZED: 'MATERIALIZED';
NONE: 'NONE';
OF: 'OF';
OPTIMIZE: 'OPTIMIZE';
OPTIONS: 'OPTIONS';
PATTERN: 'PATTERN';
POSITION: 'POSITION';
POSITIONS: 'POSITIONS';
REFRESH: 'REFRESH';
RESET: 'RESET';
RESTORE: 'RESTORE';
RETAIN: 'RETAIN';
REVERT: 'REVERT';
RUN: 'RUN';
SCHEDULE: 'SCHEDULE';
SHOW: 'SHOW';
TABLE: 'TABLE';
TIMESTAMP: 'TIMESTAMP';
TO: 'TO';
TRANSACTION: 'TRANSACTION';
VACUUM: 'VACUUM';
VERSION: 'VERSION';
VIEW: 'VIEW';
VIEWS: 'VIEWS';
ZORDER: 'ZORDER';

OPEN_PAREN: '(';
CLOSE_PAREN: ')';
OPEN_BRACKET: '[';
CLOSE_BRACKET: ']';
COMMA: ',';
DOT: '.';
SEMICOLON: ';';
ARROW: '=>';
EQUALS: '=';
DOUBLE_EQUALS: '==' -> type(EQUALS);
STAR: '*';
COLON: ':';
QUESTION_MARK: '?';
OPERATOR: [-+/%<>!&|^~] | '<=>';

// A hint is not a comment: where it would have no effect, it is an error.
HINT_MARK: '/*+' | '*/';

// Holds a trailing dot, so that the END of "THEN 1. END" is not taken for a field's name.
DIGITS: [0-9]+ '.'?;
WORD: [A-Z0-9_\p{Letter}\p{Mark}]+;
QUOTED_NAME: '`' ('``' | ~'`')* '`';

STRING
    : '\'' (ESCAPE | ~['\\])* '\''
    | '"' (ESCAPE | ~["\\])* '"'
    | 'R\'' ~'\''* '\''
    | 'R"' ~'"'* '"'
    ;
fragment ESCAPE: '\\' .;

SPACE: [\p{White_Space}]+ -> skip;
LINE_COMMENT: '--' ('\\\n' | ~[\r\n])* -> skip;
COMMENT_START: '/*' -> more, pushMode(IN_COMMENT);

// A quote or a comment that the input ends in. No parser rule takes it.
UNCLOSED: ['"`];
OTHER: .;

// Comments nest. A mode counts their depth in linear time, which a recursive rule does not.
mode IN_COMMENT;
HINT_IN_COMMENT: '/*+' -> more;
NESTED_COMMENT_START: '/*' -> more, pushMode(IN_COMMENT);
COMMENT_END: '*/' { if (popMode() == DEFAULT_MODE) skip(); else more(); };
UNCLOSED_COMMENT: EOF -> type(UNCLOSED);
COMMENT_TEXT: . -> more;
