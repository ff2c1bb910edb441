<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-4.33.xsd">
  <property name="now" value="current_timestamp" dbms="postgresql"/>

  <changeSet id="tables" author="ana">
    <createSequence sequenceName="order_ids" startValue="100" incrementBy="10"/>
    <createTable tableName="Products" remarks="What's sold">
      <column name="id" type="bigint" autoIncrement="true" startWith="50" incrementBy="2">
        <constraints primaryKey="true"/>
      </column>
      <column name="name" type="varchar(40)" remarks="As shown">
        <constraints nullable="false" unique="true" uniqueConstraintName="products_name"/>
      </column>
      <column name="price" type="decimal(8,2)" defaultValueNumeric="1.5"/>
      <column name="listed" type="boolean" defaultValueBoolean="true"/>
      <column name="code" type="uuid"/>
      <column name="since" type="date" defaultValueDate="2020-02-29"/>
      <column name="changed" type="datetime" defaultValueComputed="${now}"/>
    </createTable>
    <createTable tableName="order">
      <column name="id" type="bigint" defaultValueSequenceNext="order_ids">
        <constraints primaryKey="true" primaryKeyName="order_pk"/>
      </column>
      <column name="product" type="bigint"/>
      <column name="user" type="nvarchar(20)" defaultValue="it's me"/>
    </createTable>
    <createTable tableName="kinds">
      <column name="a" type="tinyint"/>
      <column name="b" type="smallint"/>
      <column name="c" type="integer"/>
      <column name="d" type="float"/>
      <column name="e" type="double"/>
      <column name="f" type="number(5,1)"/>
      <column name="g" type="currency"/>
      <column name="h" type="char(2)"/>
      <column name="i" type="clob"/>
      <column name="j" type="blob"/>
      <column name="k" type="varbinary(9)"/>
      <column name="l" type="time"/>
      <column name="m" type="timestamp(3)"/>
      <column name="n" type="timestamp with time zone"/>
      <column name="o" type="java.sql.Types.INTEGER"/>
      <column name="p" type="longtext"/>
      <column name="q" type="serial"/>
      <column name="r" type="nchar(2)"/>
      <column name="s" type="real"/>
    </createTable>
  </changeSet>

  <changeSet id="keys" author="ana">
    <addForeignKeyConstraint constraintName="order_product" baseTableName="order" baseColumnNames="product"
        referencedTableName="products" referencedColumnNames="id" onDelete="CASCADE"/>
    <createIndex indexName="by_product" tableName="order">
      <column name="product"/>
    </createIndex>
    <addUniqueConstraint constraintName="kinds_ab" tableName="kinds" columnNames="a, b"/>
    <createView viewName="Sold">SELECT name FROM products p JOIN "order" o ON o.product = p.id</createView>
  </changeSet>

  <changeSet id="rows" author="ana">
    <loadData tableName="products" file="products.csv"/>
    <loadUpdateData tableName="products" file="prices.csv" primaryKey="name"/>
    <insert tableName="order">
      <column name="product" valueNumeric="1"/>
    </insert>
    <insert tableName="kinds">
      <column name="a" valueNumeric="1"/>
      <column name="i" valueClobFile="prices.csv"/>
      <column name="j" valueBlobFile="prices.csv"/>
    </insert>
    <update tableName="products">
      <column name="since" valueDate="2021-01-01"/>
      <where>name = 'cup'</where>
    </update>
    <rollback>
      <delete tableName="products"/>
      <delete tableName="kinds"/>
    </rollback>
  </changeSet>

  <changeSet id="first" author="ana">
    <tagDatabase tag="first"/>
  </changeSet>

  <changeSet id="reversible" author="ana">
    <addColumn tableName="products">
      <column name="stock" type="int" defaultValueNumeric="5">
        <constraints nullable="false"/>
      </column>
      <column name="parent" type="bigint">
        <constraints foreignKeyName="products_parent" references="products(id)"/>
      </column>
    </addColumn>
    <addNotNullConstraint tableName="kinds" columnName="b" defaultNullValue="7" columnDataType="smallint"/>
    <addDefaultValue tableName="kinds" columnName="h" defaultValue="no"/>
    <addPrimaryKey tableName="kinds" columnNames="b"/>
    <renameColumn tableName="kinds" oldColumnName="c" newColumnName="medium"/>
    <renameTable oldTableName="kinds" newTableName="sorts"/>
    <renameView oldViewName="sold" newViewName="sales"/>
    <renameSequence oldSequenceName="order_ids" newSequenceName="order_numbers"/>
  </changeSet>

  <changeSet id="postgresql" author="ana" dbms="postgresql">
    <sql>INSERT INTO products (name) VALUES ('jug') ON CONFLICT DO NOTHING</sql>
    <rollback>DELETE FROM products WHERE name = 'jug'</rollback>
  </changeSet>

  <changeSet id="others" author="ana" dbms="h2, mysql">
    <sql>Not for this database</sql>
  </changeSet>
</databaseChangeLog>
