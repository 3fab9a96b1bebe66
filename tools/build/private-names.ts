import ts from 'typescript'

/** The client's files that declare what apps, the server, storage and the platform see. */
const BOUNDARY = /\/(types|wire|formats|platform)\.ts$/

/**
 * The property names that only the client's own code can see, which the minifier may therefore shorten: those that its
 * inner interfaces declare, and that it never uses on, or for, a type from the boundary or from outside.
 */
export function privateNames(program: ts.Program): string[] {
  const checker = program.getTypeChecker()
  const isOwn = (file: ts.SourceFile) => !file.isDeclarationFile
  const inner = new Set<string>()
  const outer = new Set<string>()

  const isOuter = (symbol?: ts.Symbol) =>
    !!symbol?.declarations?.some((node) => !isOwn(node.getSourceFile()) || BOUNDARY.test(node.getSourceFile().fileName))
  const hasOuter = (type: ts.Type | undefined, name: string): boolean =>
    !!type &&
    (type.isUnion()
      ? type.types.some((member) => hasOuter(member, name))
      : isOuter(checker.getApparentType(type).getProperty(name)))

  function visit(node: ts.Node): void {
    if (BOUNDARY.test(node.getSourceFile().fileName) && ts.isIdentifier(node) && ts.isTypeElement(node.parent))
      outer.add(node.text)
    // A name in quotes can be used as a key.
    else if (ts.isStringLiteral(node) && !ts.isImportDeclaration(node.parent)) outer.add(node.text)
    else if (ts.isTypeElement(node) && ts.isInterfaceDeclaration(node.parent) && node.name)
      inner.add(node.name.getText())
    else if (
      ts.isPropertyAccessExpression(node) &&
      hasOuter(checker.getTypeAtLocation(node.expression), node.name.text)
    )
      outer.add(node.name.text)
    else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
      const name = (node.propertyName ?? node.name).getText()
      if (hasOuter(checker.getTypeAtLocation(node.parent), name)) outer.add(name)
    } else if (ts.isObjectLiteralExpression(node))
      for (const name of node.properties.map((property) => property.name?.getText() ?? ''))
        if (hasOuter(checker.getContextualType(node), name)) outer.add(name)
    // The platform's generic options take on the argument's own type, so their context shows nothing.
    if (ts.isCallExpression(node) && node.expression.getText().startsWith('wx.'))
      for (const argument of node.arguments.filter(ts.isObjectLiteralExpression))
        for (const property of argument.properties) outer.add(property.name?.getText() ?? '')
    ts.forEachChild(node, visit)
  }

  program.getSourceFiles().filter(isOwn).forEach(visit)
  return [...inner].filter((name) => !outer.has(name))
}
