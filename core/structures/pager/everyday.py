"""Words that show a label to be about something else than paging, though not to be harmful."""

from core.semantics.lexicon import compile_words

# Their words for "load more" are in the lexicon. English is left out, since pages in any
# language declare it by mistake: there, a label is known by its words.
KNOWN_LANGUAGES = {
    "de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "no", "fi", "pl", "cs", "ru", "uk", "tr",
    "ja", "zh", "ko",
}  # fmt: skip

EVERYDAY = compile_words(
    """account* activate admin advanced alert* an and answer app archive* as ask assign attach
    back backup ban batch bill block book bookmark browse build bulk by calculate calendar call
    change* chart chat check* choose claim clean clone close code collapse column* compact compare
    complete compose configure connect contact convert copy count coupon csv customi* dark
    dashboard data deploy deselect disable discover dismiss done donate draft draw duplicate email
    enable enquire enrol* enter excel execute exit expand explore faq favo* feed feedback file*
    find finish flag for form free from full* generate get give got grid group guide help hide home
    in insert install invoice* is it join json keep language later launch layout leave legend light
    link* list live lock log mail make manage map me menu merge mode modify move mute my new
    newsletter no not note* notify now off offer* ok okay on open or our out own pause pdf pick pin
    place plan play please preferences preview price* privacy proceed process profile purchase
    queue quote random* rebuild recalculate record redo release rename renew reorder reply request
    reserve restart restore resume retry return review revert rss run scan schedule scroll select*
    sell set setup shop* shuffle skip source start stop store subscri* suggest summary support swap
    switch sync table take talk tell terms test thanks theme this toggle top total* tour transfer
    translate try turn un* up us use validate verify visit watch we what why wishlist with write
    xml yes you your zoom
    abbrechen anmelden ändern auswahl auswählen bearbeiten drucken exportieren fertig hilfe kontakt
    neu* oben schließen teilen übernehmen vergleichen annuler aide contact* exporter fermer haut
    imprimer modifier nouve* partager valider arriba ayuda cancelar cerrar compartir editar
    exportar imprimir nuev* volver adicionar fechar novo nova salvar topo voltar aggiungi annulla
    chiudi esporta invia modifica nuovo salva stampa torna annuleren boven opslaan sluiten
    toevoegen zoeken dodaj szukaj zamknij zapisz закрыть наверх отмена печать скачать создать""",
    """閉じる 追加 検索 編集 印刷 トップ 关闭 添加 新增 搜索 编辑 导出 顶部 取消
    닫기 추가 검색 취소""",
)
