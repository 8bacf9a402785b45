interactions:
- request:
    body: '{"max_tokens":16000,"messages":[{"role":"user","content":[{"type":"text","text":"How
      many?"}]}],"model":"a-model","cache_control":{"type":"ephemeral"},"system":[{"type":"text","text":"Be
      brief.","cache_control":{"type":"ephemeral"}}],"tools":[{"name":"count","input_schema":{"type":"object"}}]}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/v1/messages
  response:
    body:
      string: '{"id": "msg", "type": "message", "role": "assistant", "model": "a-model",
        "content": [{"type": "thinking", "thinking": "", "signature": "d613d249143f648334d9fc08ed98421fbc03571c6eaec380de8734de0e1f22ef"},
        {"type": "tool_use", "name": "count", "input": {"what": "issues"}, "id": "call_1_0"}],
        "stop_reason": "tool_use", "usage": {"input_tokens": 52, "cache_read_input_tokens":
        0, "output_tokens": 50}}'
    headers:
      content-length:
      - '400'
      content-type:
      - application/json
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"max_tokens":16000,"messages":[{"role":"user","content":[{"type":"text","text":"How
      many?"}]},{"role":"assistant","content":[{"signature":"d613d249143f648334d9fc08ed98421fbc03571c6eaec380de8734de0e1f22ef","thinking":"","type":"thinking"},{"id":"call_1_0","input":{"what":"issues"},"name":"count","type":"tool_use"}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"call_1_0","content":"3","is_error":false}]}],"model":"a-model","cache_control":{"type":"ephemeral"},"system":[{"type":"text","text":"Be
      brief.","cache_control":{"type":"ephemeral"}}],"tools":[{"name":"count","input_schema":{"type":"object"}}]}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/v1/messages
  response:
    body:
      string: '{"id": "msg", "type": "message", "role": "assistant", "model": "a-model",
        "content": [{"type": "thinking", "thinking": "", "signature": "f64623ceecb3881d0ed1fdd5f4659ded30b2c4135defa4462440823eaed497e7"},
        {"type": "text", "text": "Three."}], "stop_reason": "end_turn", "usage": {"input_tokens":
        90, "cache_read_input_tokens": 52, "output_tokens": 50}}'
    headers:
      content-length:
      - '351'
      content-type:
      - application/json
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
version: 1
