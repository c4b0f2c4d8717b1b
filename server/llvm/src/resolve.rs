//! Completes a shape with what its module says elsewhere: the attribute groups, and the bodies of named types.

use ir_analyzer_dialects::Form;
use ir_analyzer_dialects::format::Group;
use ir_analyzer_ir::seam::{Aliases, Context, Item, Shape};
use ir_analyzer_syntax::{AliasResolver, Attr, AttrData, Interner, LlvmType, Type, TypeData};

use crate::parse::{DYNAMIC_INDEX, FIELDS, UNREAD_INDEX};

/// The attribute by which a shape hands a type error on to its signature.
pub(crate) const PROBLEM: &str = "!problem";

#[inline]
pub(crate) fn resolve(context: &Context, aliases: &Aliases, shape: Shape) -> Shape {
    context.resolved_once(shape, aliases, || {
        let data = context.shape(shape);
        let mut resolver =
            Resolver { interner: &context.interner, aliases: &aliases.resolver, items: data.items.to_vec() };
        resolver.expand_groups();
        if data.has_alias {
            resolver
                .items
                .iter_mut()
                .for_each(|item| *item = item.without_aliases(resolver.interner, resolver.aliases));
        }
        resolver.unwrap_called_type();
        if data.form == Form::Custom
            && let Err(problem) = resolver.follow_indices(context.interner.text(context.kind(data.kind).name))
        {
            resolver.items.push(Item::Named(context.interner.name(PROBLEM), context.interner.string_attr(&problem)));
        }
        if *resolver.items == *data.items { shape } else { context.intern_shape(data.kind, data.form, &resolver.items) }
    })
}

struct Resolver<'a> {
    interner: &'a Interner,
    aliases: &'a AliasResolver,
    items: Vec<Item>,
}

impl Resolver<'_> {
    /// Leaves one list of attributes. A group that is not defined may have held anything, so it becomes an unknown entry.
    fn expand_groups(&mut self) {
        let (interner, aliases) = (self.interner, self.aliases);
        let is_list = |item: &mut Item| matches!(*item, Item::Named(name, _) if interner.text(name) == "passthrough");
        let (mut entries, mut key) = (Vec::new(), None);
        for item in self.items.extract_if(.., is_list) {
            let Item::Named(name, list) = item else { continue };
            key = Some(name);
            for entry in interner.members(list).unwrap_or_default() {
                entries.extend_from_slice(match *interner.attr_data(*entry) {
                    AttrData::Alias(group) => {
                        aliases.attribute_alias(group).and_then(|it| interner.members(it)).unwrap_or(&[Attr::UNKNOWN])
                    }
                    _ => std::slice::from_ref(entry),
                });
            }
        }
        self.items.extend(key.map(|key| Item::Named(key, interner.intern_attr(AttrData::Array(entries.into())))));
    }

    /// What the parser took for the result of a call may have been the name of a function's type.
    fn unwrap_called_type(&mut self) {
        let interner = self.interner;
        self.items.retain_mut(|item| match item.result_type().and_then(|ty| interner.llvm_type(ty)) {
            Some(&LlvmType::Function { result, .. }) => {
                *item = Item::Type(Group::Result(0), result);
                !interner.is_llvm_keyword_type(result, "void")
            }
            _ => true,
        });
    }

    /// Checks the indices into an aggregate, and adds the type that `extractvalue` finds there.
    fn follow_indices(&mut self, operation: &str) -> Result<(), String> {
        match operation {
            "llvm.extractvalue" => {
                let member = self.member_at_position();
                self.items.push(Item::Type(Group::Result(0), member.clone().unwrap_or(Type::UNKNOWN)));
                member.map(drop)
            }
            "llvm.insertvalue" => {
                let (member, given) = (self.member_at_position()?, self.operand_type(1));
                if !self.interner.types_differ(member, given) {
                    return Ok(());
                }
                let [member, given] = [member, given].map(|ty| self.interner.brief_type(ty));
                Err(format!("names a member of type `{member}`, but is given `{given}`"))
            }
            "llvm.getelementptr" => self.check_fields(),
            _ => Ok(()),
        }
    }

    fn member_at_position(&self) -> Result<Type, String> {
        self.numbers("position").into_iter().try_fold(self.operand_type(0), |aggregate, position| {
            let member = match self.body_of(aggregate) {
                TypeData::Unknown => Some(Type::UNKNOWN),
                TypeData::Llvm(LlvmType::Struct { fields, .. }) => fields.get(position as usize).copied(),
                TypeData::Llvm(LlvmType::Array { length, element }) => (*length > position as u64).then_some(*element),
                _ => None,
            };
            member.ok_or_else(|| self.no_member(aggregate, position))
        })
    }

    fn check_fields(&self) -> Result<(), String> {
        let Some(&AttrData::Type(mut ty)) = self.attribute("elem_type").map(|it| self.interner.attr_data(it)) else {
            return Ok(());
        };
        for index in self.numbers(FIELDS) {
            ty = match (self.body_of(ty), index) {
                (TypeData::Unknown, _) | (TypeData::Llvm(LlvmType::Struct { .. }), UNREAD_INDEX) => return Ok(()),
                (TypeData::Llvm(LlvmType::Array { element, .. }) | TypeData::Vector { element, .. }, _) => *element,
                (TypeData::Llvm(LlvmType::Struct { .. }), DYNAMIC_INDEX) => {
                    return Err(format!(
                        "needs an `i32` constant to pick a field of `{}`",
                        self.interner.brief_type(ty)
                    ));
                }
                (TypeData::Llvm(LlvmType::Struct { fields, .. }), _) => {
                    *fields.get(index as usize).ok_or_else(|| self.no_member(ty, index))?
                }
                _ => return Err(format!("has an index into `{}`, which has no members", self.interner.brief_type(ty))),
            };
        }
        Ok(())
    }

    fn no_member(&self, aggregate: Type, position: i64) -> String {
        format!("names member {position}, which `{}` does not have", self.interner.brief_type(aggregate))
    }

    fn body_of(&self, ty: Type) -> &TypeData {
        match self.interner.type_data(ty) {
            &TypeData::Llvm(LlvmType::Named(name)) => {
                self.interner.type_data(self.aliases.type_alias(name).unwrap_or(Type::UNKNOWN))
            }
            data => data,
        }
    }

    fn attribute(&self, key: &str) -> Option<Attr> {
        self.items.iter().find_map(|item| match *item {
            Item::Named(name, value) if self.interner.text(name) == key => Some(value),
            _ => None,
        })
    }

    fn numbers(&self, key: &str) -> Vec<i64> {
        self.attribute(key).and_then(|list| self.interner.integers(list)).unwrap_or_default()
    }

    fn operand_type(&self, group: u16) -> Type {
        let typed = self.items.iter().find_map(|item| match *item {
            Item::Type(found, ty) if found == Group::Operand(group) => Some(ty),
            _ => None,
        });
        typed.unwrap_or(Type::UNKNOWN)
    }
}
