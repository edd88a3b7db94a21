-- A pandoc filter for plain text. Each footnote and picture stays within its own answer.
function Note(note)
  return pandoc.Inlines(" (Footnote: ") .. pandoc.utils.blocks_to_inlines(note.content) .. {pandoc.Str(")")}
end

function Image()
  return pandoc.Str("(A picture is here. See the original.)")
end
