<#-- Types. Other systems' spellings become the standard ones here. -->

<@override "DataType"/>
SqlDataTypeSpec DataType() :
{
    SqlTypeNameSpec type;
    final boolean varying;
    final Span s = Span.of();
    final List<Integer> modifiers = new ArrayList<Integer>();
}
{
    (
        LOOKAHEAD(2) type = NestedTypeName()
    |   LOOKAHEAD(2) type = SizedFloat()
    |   LOOKAHEAD(1) type = NationalCharacter()
    |   LOOKAHEAD(1) type = IntervalType()
    |   type = TypeName()
        { varying = getToken(1).kind == VARYING; }
        [ LOOKAHEAD({ type instanceof SqlUserDefinedTypeNameSpec && hasModifiers() }) AddTypeModifiers(modifiers) ]
        { type = TypeAliases.resolve(type, varying, modifiers); }
    )
    { s.add(type.getParserPos()); }
    (
        LOOKAHEAD(3) ( ArrayBounds() | <ARRAY> [ LOOKAHEAD(3) ArrayBounds() ] )
        { type = new SqlCollectionTypeNameSpec(type, SqlTypeName.ARRAY, getPos()); }
    )*
    { return new SqlDataTypeSpec(type, s.end(this)); }
}

<#-- As in PostgreSQL, a size is only a remark. -->
void ArrayBounds() : {}
{
    <LBRACKET> [ <UNSIGNED_INTEGER_LITERAL> ] <RBRACKET>
}

JAVACODE boolean hasModifiers() {
    return getToken(1).kind == LPAREN || getToken(1).kind == VARYING;
}

void AddTypeModifiers(List<Integer> modifiers) : {}
{
    <VARYING> [ LOOKAHEAD(1) AddTypeModifiers(modifiers) ]
|   <LPAREN> AddTypeModifier(modifiers) ( <COMMA> AddTypeModifier(modifiers) )* <RPAREN>
}

void AddTypeModifier(List<Integer> modifiers) : { final int number; }
{
    number = UnsignedIntLiteral() { modifiers.add(number); } | Identifier()
}

<#-- A column holds any interval, so it takes only those qualifiers that drop nothing. -->
SqlTypeNameSpec IntervalType() :
{
    int places;
    SqlIntervalQualifier fields = null;
}
{
    <INTERVAL> places = PrecisionOpt() [ LOOKAHEAD(1) fields = IntervalQualifier() ]
    {
        places = fields == null ? places : fields.getFractionalSecondPrecisionPreservingDefault();
        if (places >= 0 && places < 6 || fields != null && !fields.typeName().name().endsWith("SECOND")) {
            unsupported("A column of INTERVAL with fewer fields or places");
        }
        return new SqlUserDefinedTypeNameSpec("INTERVAL", getPos());
    }
}

<#-- All text is Unicode, so this is CHAR or VARCHAR. -->
SqlTypeNameSpec NationalCharacter() :
{
    SqlTypeName name = SqlTypeName.CHAR;
    final int length;
}
{
    <NCHAR> [ LOOKAHEAD(1) <VARYING> { name = SqlTypeName.VARCHAR; } ] length = PrecisionOpt()
    { return new SqlBasicTypeNameSpec(name, length, getPos()); }
}

<#-- The size is the least number of bits in the mantissa. -->
SqlTypeNameSpec SizedFloat() : { final int bits; }
{
    <FLOAT> <LPAREN> bits = UnsignedIntLiteral() <RPAREN>
    {
        if (bits < 1 || bits > 53) {
            unsupported("FLOAT(" + bits + "), outside 1 to 53 bits,");
        }
        return new SqlBasicTypeNameSpec(bits <= 24 ? SqlTypeName.REAL : SqlTypeName.DOUBLE, getPos());
    }
}

SqlTypeNameSpec NestedTypeName() :
{
    final SqlDataTypeSpec first;
    final SqlDataTypeSpec second;
    final List<SqlIdentifier> names = new ArrayList<SqlIdentifier>();
    final List<SqlDataTypeSpec> types = new ArrayList<SqlDataTypeSpec>();
}
{
    ( <ARRAY> | <LIST> ) ( <LT> first = DataType() <GT> | <LPAREN> first = DataType() <RPAREN> )
    { return new SqlCollectionTypeNameSpec(first.getTypeNameSpec(), SqlTypeName.ARRAY, getPos()); }
|
    <MAP>
    (
        <LT> first = DataType() <COMMA> second = DataType() <GT>
    |   <LPAREN> first = DataType() <COMMA> second = DataType() <RPAREN>
    )
    { return new SqlMapTypeNameSpec(first, second, getPos()); }
|
    ( <STRUCT> | <ROW> )
    ( <LT> AddStructFields(names, types) <GT> | <LPAREN> AddStructFields(names, types) <RPAREN> )
    { return new SqlRowTypeNameSpec(getPos(), names, types); }
}

void AddStructFields(List<SqlIdentifier> names, List<SqlDataTypeSpec> types) :
{
    final SqlIdentifier name;
    final SqlDataTypeSpec type;
}
{
    name = SimpleIdentifier() [ <COLON> ] type = DataType() { names.add(name); types.add(type); }
    [ <COMMA> AddStructFields(names, types) ]
}

SqlDataTypeSpec ColumnsEof() :
{
    final List<SqlIdentifier> names = new ArrayList<SqlIdentifier>();
    final List<SqlDataTypeSpec> types = new ArrayList<SqlDataTypeSpec>();
    SqlIdentifier name;
    SqlDataTypeSpec type;
}
{
    name = SimpleIdentifier() type = DataType() { names.add(name); types.add(type); }
    ( <COMMA> name = SimpleIdentifier() type = DataType() { names.add(name); types.add(type); } )*
    <EOF>
    { return new SqlDataTypeSpec(new SqlRowTypeNameSpec(getPos(), names, types), getPos()); }
}

JAVACODE SqlDataTypeSpec typeOf(SqlTypeName name) {
    return new SqlDataTypeSpec(new SqlBasicTypeNameSpec(name, getPos()), getPos());
}
