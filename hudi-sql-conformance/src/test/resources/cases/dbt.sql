# The shapes of statement that dbt-spark sends for file_format='hudi'.
=== incremental-merge hudi
/* {"app": "dbt", "node_id": "model.shop.t"} */ create table t using hudi options (primaryKey "id") partitioned by (day) comment 'orders' as select 1L as id, 'd1' as day, 'a' as v;
show table extended like 't';
--~ Provider: hudi
create or replace temporary view t__dbt_tmp as select * from values (1L, 'd2', 'moved'), (2L, 'd2', 'new') as s(id, day, v);
merge into t as DBT_INTERNAL_DEST using t__dbt_tmp as DBT_INTERNAL_SOURCE
  on DBT_INTERNAL_DEST.day >= 'd1' and DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id
  when matched then update set * when not matched then insert *;
select id, day, v from t;
--> 1|d2|moved
--> 2|d2|new

=== unique-key-given-as-a-list hudi
create table t using hudi options (primaryKey "['a', 'b']") as select 1 as a, 2 as b, 'x' as v;
insert into table t select 1, 3, 'y';
insert into table t select 1, 2, 'z';
--! duplicate

=== new-columns-and-docs hudi
create table t using hudi partitioned by (day) as select 1 as id, 'd1' as day;
alter table t add columns `note` string, `n` int;
alter table t change column day comment 'the day';
alter table t change column note comment 'it\'s a note';
describe extended t;
--~ ^day\s*\|string\s*\|the day

=== rebuild-at-the-same-location hudi
create table t using hudi location '$DIR/t' as select 1 as id;
drop table if exists t;
create table t using hudi location '$DIR/t' as select 2 as id, 'more' as v;
select * from t;
--> 2|more

=== snapshot-keeps-every-version hudi
/* {"app": "dbt", "node_id": "snapshot.shop.t"} */ create table t using hudi options (primaryKey "id") as select 7 as id, 'basic' as tier, 's1' as dbt_scd_id, 10 as dbt_valid_from, cast(null as int) as dbt_valid_to;
create or replace view t__dbt_tmp as
  select 'insert' as dbt_change_type, 7 as id, 'plus' as tier, 's2' as dbt_scd_id, 20 as dbt_valid_from, cast(null as int) as dbt_valid_to
  union all select 'update', id, tier, dbt_scd_id, dbt_valid_from, 20 from t where dbt_valid_to is null;
merge into t as DBT_INTERNAL_DEST using t__dbt_tmp as DBT_INTERNAL_SOURCE on DBT_INTERNAL_SOURCE.dbt_scd_id = DBT_INTERNAL_DEST.dbt_scd_id
  when matched and DBT_INTERNAL_DEST.dbt_valid_to is null and DBT_INTERNAL_SOURCE.dbt_change_type in ('update', 'delete')
    then update set dbt_valid_to = DBT_INTERNAL_SOURCE.dbt_valid_to
  when not matched and DBT_INTERNAL_SOURCE.dbt_change_type = 'insert' then insert *;
select * from t;
--> 7|basic|s1|10|20
--> 7|plus|s2|20|NULL

=== snapshot-keyed-by-an-expression hudi
/* {"app": "dbt", "node_id": "snapshot.shop.t"} */ create table t using hudi options (primaryKey "concat(shop, '-', id)") as select 'a' as shop, 7 as id, 's1' as dbt_scd_id;
insert into t values ('a', 7, 's2');
select * from t;
--> a|7|s1
--> a|7|s2

=== snapshot-with-its-own-column-names hudi
/* {"app": "dbt", "node_id": "snapshot.shop.t"} */ create table t using hudi options (primaryKey "id") as select 7 as id, 's1' as version_id;
insert into t values (7, 's2');
select * from t;
--> 7|s1
--> 7|s2

=== seed-again-at-the-same-location hudi
/* {"app": "dbt", "node_id": "seed.shop.t"} */ create table t (id bigint) using hudi location '$DIR/t';
insert into t values (cast(1 as bigint));
drop table if exists t;
/* {"app": "dbt", "node_id": "seed.shop.t"} */ create table t (id bigint, v string) using hudi location '$DIR/t';
insert into t values (cast(1 as bigint), 'a');
select * from t;
--> 1|a

=== only-a-leading-comment-names-a-snapshot hudi
create table t using hudi options (primaryKey "id") as select 1 as id, '/* {"node_id": "snapshot.shop.t"} */' as dbt_scd_id;
insert into t values (1, 'other');
--! duplicate
